// The preview of an answer. Only KaTeX's output is inserted as HTML.

import { createElement } from "../dom/element.js";
import { loadScript, translate } from "../page.js";
import { splitAnswer } from "./segments.js";

function createFormulaElement(formula) {
  const { html, error, values } = self.typesetEigenbookFormula(formula);
  if (!error) return Object.assign(createElement("span"), { innerHTML: html });
  const message = translate(`written.formula_errors.${error}`, values);
  const source = createElement("code", {}, formula.source);
  return createElement("span", { class: "written-error" }, source, " ", message);
}

export class AnswerPreview {
  element = createElement("div", {
    class: "written-preview",
    "data-role": "preview",
    role: "group",
    "aria-label": translate("written.preview"),
    tabindex: 0,
    hidden: "",
  });
  #text = "";
  #formulaElements = new Map(); // by source, so that a keystroke typesets one formula

  async render(text) {
    this.#text = text;
    const segments = splitAnswer(text);
    const hasFormula = segments.some(({ tex }) => tex);
    this.element.hidden = !text.trim();
    this.element.classList.toggle("print-only", !hasFormula);
    try {
      if (hasFormula) await loadScript("formula-preview");
    } catch (error) {
      if (text === this.#text) this.element.replaceChildren(error.message);
      return;
    }
    if (text === this.#text) this.#renderSegments(segments);
  }

  #renderSegments(segments) {
    const previousElements = this.#formulaElements;
    this.#formulaElements = new Map();
    const nodes = segments.map((segment, index) => {
      const { source, tex } = segment;
      if (!tex) return segments[index - 1]?.isDisplay ? source.replace(/^ *\n/, "") : source;
      const element = previousElements.get(source) ?? createFormulaElement(segment);
      previousElements.delete(source); // an element cannot be in the preview twice
      this.#formulaElements.set(source, element);
      return element;
    });
    this.element.replaceChildren(...nodes);
  }
}

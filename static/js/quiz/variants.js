// The variants of a question. The parts of a question share one VariantSelector.

/** Return the element `selector` of the first variant in `container`, and a copy for each other. */
export function getVariantElements(container, selector) {
  const templates = [...container.querySelectorAll(":scope > template")];
  return [
    container.querySelector(`:scope > ${selector}`),
    ...templates.map((template) => document.importNode(template.content.firstElementChild, true)),
  ];
}

/** Keeps the current variant's element of each registered list in the document. */
export class VariantSelector extends EventTarget {
  index = 0;
  count = 1;
  #elementLists = [];

  constructor(signal) {
    super();
    // The printed answers are those of the first variant.
    let screenIndex = 0;
    const showFirstVariant = () => {
      screenIndex ||= this.index;
      this.#replaceElements(0);
    };
    const restoreVariant = () => {
      this.#replaceElements(screenIndex);
      screenIndex = 0;
    };
    addEventListener("beforeprint", showFirstVariant, { signal });
    addEventListener("afterprint", restoreVariant, { signal });
  }

  /** Register `elements`, one for each variant, of which the first is in the document. */
  addElements(elements) {
    this.count = elements.length;
    this.#elementLists.push(elements);
    if (this.index > 0) elements[0].replaceWith(elements[this.index]);
  }

  /** Show `variant`, modulo their number. Dispatches "change" unless it is shown already. */
  showVariant(variant) {
    if (this.#replaceElements(variant % this.count)) this.dispatchEvent(new Event("change"));
  }

  #replaceElements(index) {
    if (index === this.index) return false;
    for (const elements of this.#elementLists) elements[this.index].replaceWith(elements[index]);
    this.index = index;
    return true;
  }
}

// DOM helpers for cells. Messages are always inserted as text, never as HTML.

import { createElement } from "../dom/element.js";

export function createButton(action, text, className, onClick) {
  const attributes = { type: "button", class: `button ${className}`, "data-action": action };
  const button = createElement("button", attributes, text);
  button.addEventListener("click", onClick);
  return button;
}

/** Convert `text` to nodes, with each span between backticks as a code element. */
export function renderInlineCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
}

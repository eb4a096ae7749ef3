// Makes a displayed formula a tab stop while it overflows its column, so the keyboard can scroll it.

import { translate } from "../page.js";

function setFocusable(element, isFocusable) {
  if (isFocusable === element.hasAttribute("tabindex")) return;
  const attributes = { tabindex: "0", role: "group", "aria-label": translate("blocks.formula") };
  for (const [name, value] of Object.entries(attributes)) {
    if (isFocusable) element.setAttribute(name, value);
    else element.removeAttribute(name);
  }
}

export function mount(root, signal) {
  function updateTabStops() {
    // Measuring inside a closed <details> would force its layout. Opening it resizes `root`.
    const formulas = [...root.querySelectorAll(".equation-body:not(details:not([open]) *)")];
    const overflows = formulas.map((formula) => formula.scrollWidth > formula.clientWidth);
    for (const [index, formula] of formulas.entries()) setFocusable(formula, overflows[index]);
  }
  const observer = new ResizeObserver(updateTabStops);
  observer.observe(root);
  signal.addEventListener("abort", () => observer.disconnect());
  document.fonts.addEventListener("loadingdone", updateTabStops, { signal });
}

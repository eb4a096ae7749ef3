// "Open in NumPy": a cell under a simulator, with a namespace of its own. Its edits are stored.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { Cell } from "./cell.js";
import { createButton } from "./elements.js";

const scratchCells = new WeakMap(); // by figure

async function runScratchCode(cell, code, connectWorker) {
  const python = await connectWorker();
  cell.setStatus(translate("cell.running"));
  return cell.executeJob(python, { notebook: "scratch", index: 0, code });
}

function createScratchCell(figure, signal) {
  const codeElement = createElement("pre", { class: "highlight" }, createElement("code"));
  const name = createElement("span", { class: "cell-name" }, translate("cell.scratch"));
  const outputAttributes = {
    "data-role": "output",
    role: "group",
    "aria-label": translate("cell.output"),
  };
  const root = createElement(
    "div",
    { class: "cell cell-scratch no-print", "data-cell": `scratch-${figure.id}` },
    createElement("div", { class: "cell-code" }, codeElement),
    createElement("div", { class: "cell-bar" }, name),
    createElement("div", { class: "cell-output", tabindex: 0, ...outputAttributes }),
  );
  const cell = new Cell(root, { signal, onRun: runScratchCode });
  const closeCell = () => {
    if (root.dataset.state === "running") root.querySelector("[data-action=stop]").click();
    root.remove();
    cell.opener?.focus();
  };
  name.after(createButton("close", translate("cell.close"), "quiet", closeCell));
  scratchCells.set(figure, cell);
  return cell;
}

export function openScratchCell({ target, detail }, signal) {
  const figure = target.closest("figure");
  const cell = scratchCells.get(figure) ?? createScratchCell(figure, signal);
  cell.opener = document.activeElement;
  if (!cell.root.isConnected) figure.after(cell.root);
  cell.code.setOriginal(detail.code.trimEnd());
  cell.clearRun();
  cell.run();
  if (cell.code.edited) cell.addNote("info", translate("cell.scratch_kept"));
  cell.root.querySelector("[data-action=run]").focus({ preventScroll: true });
  cell.root.scrollIntoView({ block: "nearest" });
}

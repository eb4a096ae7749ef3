import { Cell } from "../cells/cell.js";
import { mountExercise } from "../cells/exercise.js";
import { Notebook } from "../cells/notebook.js";
import { watchOrphanedEdits } from "../cells/orphaned-edits.js";
import { cancelAllTasks } from "../cells/python.js";
import { openScratchCell } from "../cells/scratch.js";

export function mount(root, signal) {
  const notebook = new Notebook();
  const cellsById = new Map();
  for (const element of root.querySelectorAll("[data-cell]")) {
    const exercise = element.closest("[data-exercise]");
    if (exercise && element.dataset.cell === exercise.dataset.exercise) {
      mountExercise(element, exercise, signal);
    } else {
      const cell = new Cell(element, { signal, onRun: (...task) => notebook.runCell(...task) });
      notebook.addCell(cell);
      cellsById.set(element.dataset.cell, cell);
    }
  }
  if (cellsById.size) watchOrphanedEdits(root, cellsById, signal);
  root.addEventListener("open-in-numpy", (event) => openScratchCell(event, signal), { signal });
  signal.addEventListener("abort", cancelAllTasks);
}

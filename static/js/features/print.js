// Opens the proofs and moves the solutions to the end for printing, and undoes both afterwards.

import { openProofs } from "../proofs.js";
import { moveSolutionsToAnswers } from "../solutions.js";

export function mount(root, signal) {
  const openedProofs = [];
  const solutionRestorers = [];
  function preparePage() {
    openedProofs.push(...openProofs(root));
    solutionRestorers.push(...moveSolutionsToAnswers(root));
  }
  function restorePage() {
    for (const proof of openedProofs.splice(0)) proof.open = false;
    for (const restoreSolution of solutionRestorers.splice(0)) restoreSolution();
  }
  addEventListener("beforeprint", preparePage, { signal });
  addEventListener("afterprint", restorePage, { signal });
}

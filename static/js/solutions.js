/**
 * Move the body of each `{solution}` under `root` to its entry among the printed answers.
 * Returns one function for each, which moves it back.
 */
export function moveSolutionsToAnswers(root) {
  const entries = root.querySelectorAll("[data-answer-to][hidden]");
  return [...entries].flatMap((entry) => {
    const label = CSS.escape(entry.dataset.answerTo);
    const body = root.querySelector(`[data-solution="${label}"] > .solution-body`);
    if (!body) return [];
    const solution = body.parentElement;
    function setMoved(isMoved) {
      (isMoved ? entry : solution).firstElementChild.after(body);
      entry.hidden = !isMoved;
      solution.classList.toggle("no-print", isMoved);
    }
    setMoved(true);
    return () => setMoved(false);
  });
}

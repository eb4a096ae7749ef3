// A solution records that it was opened, and asks the student to rate each answer that it solves.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { getAnswer, updateAnswer, watchAnswer } from "./record.js";

const RATINGS = ["correct", "partial", "incorrect"];
let ratingGroupCount = 0;

function createRatingGroup(id, legend, signal) {
  const name = `rating-${ratingGroupCount++}`;
  const inputs = RATINGS.map((value) => createElement("input", { type: "radio", name, value }));
  const group = createElement(
    "fieldset",
    { class: "written-rating no-print", "data-rating-of": id },
    createElement("legend", {}, legend),
    ...inputs.map((input) =>
      createElement("label", {}, input, translate(`written.ratings.${input.value}`)),
    ),
  );
  group.addEventListener("change", ({ target }) => updateAnswer(id, { rating: target.value }));
  function renderRating({ rating }) {
    for (const input of inputs) input.checked = input.value === rating;
  }
  watchAnswer(id, renderRating, signal);
  return group;
}

export function mountSolution(solution, signal) {
  const task = document.getElementById(solution.dataset.solution);
  const boxes = [...(task?.querySelectorAll("[data-written]") ?? [])].map((box) => box.dataset);
  const legendKey = boxes.length > 1 ? "written.rate_part" : "written.rate";
  for (const { written: id, name } of boxes) {
    solution.append(createRatingGroup(id, translate(legendKey, { name }), signal));
  }
  function recordOpening() {
    for (const { written: id } of solution.open ? boxes : []) {
      if (!getAnswer(id).opened) updateAnswer(id, { opened: true });
    }
  }
  recordOpening(); // a link may have opened it before this script ran
  solution.addEventListener("toggle", recordOpening);
}

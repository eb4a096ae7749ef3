// An exercise: a cell that runs the checks after the code, and shows their result.

import { createElement } from "../dom/element.js";
import { getPageConfig, interpolate, translate } from "../page.js";
import { getRecord, getStorage, setRecord, subscribe } from "../progress/store.js";
import { Cell } from "./cell.js";
import { createButton } from "./elements.js";

/** Return the reader's passing answers by exercise name, except for `excludedName`. */
function getPassingAnswers(excludedName) {
  const answers = getStorage()
    .listRecords()
    .filter(({ kind, value }) => kind === "exercise" && typeof value?.code === "string")
    .map(({ value }) => [value.name, value.code]);
  return Object.fromEntries(answers.filter(([name]) => name !== excludedName));
}

export function mountExercise(root, exercise, signal) {
  const id = exercise.dataset.exercise;
  const data = exercise.querySelector(":scope > script").textContent;
  const { name, checks, messages } = JSON.parse(data);
  const solutions = getPageConfig().exercise_solutions;

  const getPassingCode = () => getRecord("exercise", id)?.code;
  const cell = new Cell(root, {
    signal,
    onRun: checkAnswer,
    onChange: renderSolvedState,
    runLabelKey: "check",
  });
  const badge = createElement("span", { class: "exercise-solved" });
  const restoreButton = createButton("restore", translate("cell.restore"), "quiet", () =>
    cell.replaceCode(getPassingCode()),
  );
  exercise.querySelector(".exercise-head").append(badge);
  root.querySelector(".cell-status").before(restoreButton);
  renderSolvedState();
  subscribe(({ kind }) => kind === "exercise" && renderSolvedState(), signal);

  function renderSolvedState() {
    const passingCode = getPassingCode();
    const isPassingCodeShown = passingCode === cell.code.text;
    badge.hidden = !getRecord("exercise", id);
    badge.textContent = translate(isPassingCodeShown ? "cell.solved" : "cell.solved_earlier");
    cell.setButtonVisible(restoreButton, typeof passingCode === "string" && !isPassingCodeShown);
  }

  async function checkAnswer(cell, code, connectWorker) {
    delete exercise.dataset.result;
    const python = await connectWorker();
    cell.setStatus(translate("cell.running"));
    const answers = getPassingAnswers(name);
    const result = await cell.executeJob(python, { name, code, checks, solutions, answers });
    exercise.dataset.result = result.status === "ok" ? "correct" : "incorrect";
    if (result.status === "ok") {
      setRecord("exercise", id, { name, code });
      cell.addNote("good", messages.passed ?? translate("cell.passed"));
    }
    if (result.status === "mistake") {
      cell.addNote("bad", interpolate(messages[result.key] ?? result.key, result.values));
    }
    if (result.status === "error") cell.addNote("bad", translate("cell.raised"));
    if (result.imported_answers.length) {
      const names = result.imported_answers.map((answer) => `\`${answer}\``).join(", ");
      cell.addNote("info", translate("cell.own", { names }));
    }
    return result;
  }
}

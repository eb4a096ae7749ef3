// The review page: progress by chapter, missed questions, written answers and the progress file.

import { getPageConfig, translate } from "../page.js";
import { createIndicator } from "../progress/indicators.js";
import { countProgress } from "../progress/outline.js";
import { getRecord, getStorage, subscribeBatched } from "../progress/store.js";
import { mountTransfer } from "../progress/transfer.js";
import { getSavedAnswer, regradeAnswer } from "../quiz/answers.js";
import { createAttemptGrader, QuestionForm } from "../quiz/question.js";

export function mount(root, signal) {
  const review = root.querySelector("[data-role=review]");
  if (!review) return;
  const updateLists = () => {
    updateTable(review);
    showWrittenAnswers(review);
  };
  subscribeBatched(updateLists, signal);
  const form = review.querySelector("[data-role=transfer]");
  mountTransfer(form, () => showMissedQuestions(review, signal), signal);
  updateLists();
  showMissedQuestions(review, signal);
}

function updateTable(review) {
  for (const row of review.querySelectorAll("tr[data-slug]")) {
    const chapters = getPageConfig().practice.filter(({ slug }) => slug === row.dataset.slug);
    const counts = countProgress(getStorage(), chapters);
    for (const cell of row.querySelectorAll("[data-count]")) {
      const count = counts[cell.dataset.count];
      cell.replaceChildren(count.total > 0 ? createIndicator(count) : "–");
    }
  }
}

/** List each part of a written problem that has a text or a rating. */
function showWrittenAnswers(review) {
  const section = review.querySelector("[data-list=written]");
  if (!section) return;
  for (const item of section.querySelectorAll("[data-record]")) {
    const { text = "", rating, revealed } = getRecord("written", item.dataset.record) ?? {};
    item.hidden = !text.trim() && !rating;
    const ratings = getPageConfig().labels.written?.ratings ?? {};
    const notes = [
      Object.hasOwn(ratings, rating) ? ratings[rating] : translate("progress.unrated"),
    ];
    if (revealed && text.trim()) notes.push(translate("progress.edited_after_solution"));
    item.querySelector("[data-role=rating]").textContent = notes.join(" · ");
    item.querySelector("[data-role=text]").textContent = text.trim();
  }
  section.hidden = !section.querySelector("[data-record]:not([hidden])");
}

/**
 * Grade the saved answers against the current keys, and list the missed questions. A listed
 * question stays in its list after it is answered.
 */
function showMissedQuestions(review, signal) {
  const listedLabels = new Set(
    [...review.querySelectorAll("form[data-quiz]")].map((form) => form.dataset.quiz),
  );
  for (const template of review.querySelectorAll("template[data-question]")) {
    const label = template.dataset.question;
    regradeAnswer(label, createAttemptGrader(template.content.querySelector("form")));
    const answer = getSavedAnswer(label);
    if (listedLabels.has(label)) continue;
    if (!answer?.last || (answer.isEarned && answer.first.correct && answer.last.correct)) continue;
    const isRecovered = answer.isEarned || answer.last.correct;
    const list = review.querySelector(`[data-list=${isRecovered ? "recovered" : "open"}]`);
    const item = document.importNode(template.content.firstElementChild, true);
    list.append(item);
    list.hidden = false;
    list.querySelector("[data-role=none]")?.remove();
    new QuestionForm(item.querySelector("form"), signal, { startEmpty: true });
  }
}

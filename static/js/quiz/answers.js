// Read and write the answer record of a question, by its label. progress/marks.js has the rule.

import { getPageConfig } from "../page.js";
import { createHistory } from "../progress/history.js";
import { isVariantRevealed, regradeHistory, resolveAnswer } from "../progress/marks.js";
import { getQuestions } from "../progress/outline.js";
import { getRecord, getStorage, setRecord } from "../progress/store.js";

let cache = {};

function getQuestion(label) {
  const { practice } = getPageConfig();
  if (cache.practice !== practice) cache = { practice, questions: getQuestions(practice) };
  return cache.questions.get(label);
}

function addHistories(label, histories) {
  getStorage().mergeRecord({ kind: "answer", id: label, at: Date.now(), value: histories });
}

/** Return {tries, first, last, best, revealed, isEarned}, or undefined if nothing is saved. */
export function getSavedAnswer(label) {
  return resolveAnswer(getRecord("answer", label), getQuestion(label));
}

/** Record an attempt. Sending the same response again is not another attempt. */
export function recordAttempt(label, { variant, response, correct }) {
  const [question, saved] = [getQuestion(label), getSavedAnswer(label)];
  const previous = saved?.last;
  const isRepeated =
    previous?.variant === variant && JSON.stringify(previous.response) === JSON.stringify(response);
  if (isRepeated && previous.correct === correct) return;
  const attempt = {
    variant,
    response,
    correct,
    at: Math.max(Date.now(), (previous?.at ?? 0) + 1),
    revealed: isVariantRevealed(saved, question, variant),
  };
  const { fingerprint } = question;
  const tries = (saved?.tries ?? 0) + 1;
  addHistories(label, [createHistory({ fingerprint, tries, first: attempt, last: attempt })]);
}

/** Record that the answer to `variant` was shown, unless the point is already earned. */
export function recordReveal(label, variant) {
  if (getSavedAnswer(label)?.isEarned) return;
  const { fingerprint } = getQuestion(label);
  addHistories(label, [createHistory({ fingerprint, revealed: [variant] })]);
}

/**
 * Grade the saved typed responses with `gradeTyped` (see `resolveAnswer`), and store any change,
 * so that pages without the key count the same points.
 */
export function regradeAnswer(label, gradeTyped) {
  const question = getQuestion(label);
  const updates = (getRecord("answer", label) ?? []).flatMap((stored) => {
    const graded = regradeHistory(stored, question, gradeTyped);
    if (JSON.stringify(graded) === JSON.stringify(regradeHistory(stored, question))) return [];
    const outdated = graded.isKeyChanged ? [question.fingerprint] : [];
    return [{ ...stored, outdated }, graded.history ?? []].flat();
  });
  if (updates.length > 0) addHistories(label, updates);
}

/** Return a string that is stable for this reader, from which the order of options is derived. */
export function getShuffleSeed() {
  const stored = getRecord("student", "learner") ?? getRecord("student", "seed");
  if (stored) return stored;
  const seed = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  setRecord("student", "seed", seed);
  return seed;
}

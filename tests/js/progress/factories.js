import { parseRecord } from "../../../static/js/progress/records.js";

/** Return an answer record with one attempt. */
export function makeAnswer(id, { fingerprint = id, ...fields } = {}) {
  const attempt = { variant: 0, response: "1", correct: true, at: 1, ...fields };
  const value = { fingerprint, tries: 1, first: attempt, last: attempt };
  return parseRecord({ kind: "answer", id, at: attempt.at, value });
}

/** Return a one-chapter outline of typed questions. Each question's fingerprint is its label. */
export function makeOutline(labels) {
  const questions = Object.fromEntries(
    labels.map((label) => [label, { fingerprint: label, v1: [label] }]),
  );
  return [{ slug: "intro", questions, guesses: {}, goals: ["sim/goal"], exercises: ["exr"] }];
}

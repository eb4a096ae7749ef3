// Evaluates progress records with the code that the book's pages use.
//
// Reads {outline, keys, v1Fingerprints, input, output, groups} from stdin. Each group lists the
// [offset, length] of some JSON arrays of records in the file `input`. Their merged records are
// evaluated into one line of the file `output`, which is `null` if a record is invalid.

import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { countMatches } from "progress/identity.js";
import { resolveAnswer } from "progress/marks.js";
import { getQuestions } from "progress/outline.js";
import { createHistory, isGradeOnly, mergeRecords, parseRecord } from "progress/records.js";
import { gradeSavedResponse } from "quiz/grade.js";

class Evaluator {
  #outline;
  #questions;
  #keys;
  #v1Fingerprints;
  #grades = new Map();
  #attemptIds = new Map();
  #newAttempts = [];

  constructor({ outline, keys, v1Fingerprints }) {
    this.#outline = outline;
    this.#questions = getQuestions(outline);
    this.#keys = new Map(Object.entries(keys));
    this.#v1Fingerprints = new Map(Object.entries(v1Fingerprints));
  }

  /** Return the results of the parsed `records`. Equal attempts of all students share an id. */
  evaluateRecords(records) {
    const result = { answers: {}, outdated: [], unverified: [], rejected: [], others: [] };
    const startTimes = [];
    for (const { kind, id, at, value } of records) {
      if (kind === "answer") {
        const times = value.flatMap(({ first }) => first?.at ?? []);
        if (times.length === 0 && !this.#questions.has(id)) continue;
        if (times.length > 0)
          startTimes.push([`answer ${id}`, times.reduce((a, b) => Math.min(a, b))]);
        this.#evaluateAnswer(id, value, result);
      } else if (value && ["goal", "exercise", "code", "written"].includes(kind)) {
        if (kind !== "code") startTimes.push([`${kind} ${id}`, at]);
        result.others.push([kind, id, value]);
      }
    }
    const attempts = this.#newAttempts.splice(0);
    return { ...result, ...countMatches(records, this.#outline), startTimes, attempts };
  }

  #evaluateAnswer(label, histories, result) {
    const question = this.#questions.get(label);
    const gradeTyped = (attempt) => this.#gradeAttempt(label, attempt).correct;
    const verified = question && histories.map((history) => this.#verifyHistory(label, history));
    const answer = question && resolveAnswer(verified, question, gradeTyped);
    if (!answer) {
      if (histories.some(({ first }) => first)) result.outdated.push(label);
      return;
    }
    if (!answer.last) return; // revealed, but never attempted
    const { first, last, best, tries, isEarned } = answer;
    const ids = [first, last].map((attempt) => this.#getAttemptId(label, attempt));
    result.answers[label] = [...ids, tries, isEarned];
    if (isEarned && !gradeTyped(best)) result.unverified.push(label);
    if (!isEarned && histories.some((history) => history.best)) result.rejected.push(label);
  }

  /**
   * Replace the file's grades, which a student can edit, where the response decides the grade. It
   * does not if an LMS kept only the grade, or if the options may have been reworded since.
   */
  #verifyHistory(label, history) {
    const { fingerprint, right } = this.#questions.get(label);
    const isPresentWording = [fingerprint, this.#v1Fingerprints.get(label)].includes(
      history.fingerprint,
    );
    if (right && !isPresentWording) return history;
    const verify = (attempt) =>
      attempt?.correct && !isGradeOnly(attempt) && !this.#gradeAttempt(label, attempt).correct
        ? { ...attempt, correct: false }
        : attempt;
    const [first, last, best] = [history.first, history.last, history.best].map(verify);
    const isUnchanged = first === history.first && last === history.last && best === history.best;
    return isUnchanged ? history : createHistory({ ...history, first, last, best });
  }

  #gradeAttempt(label, { variant, response }) {
    const key = this.#keys.get(label)[variant];
    if (!key) return { correct: false, error: "variant" };
    if (Array.isArray(response)) return gradeSavedResponse(key, response);
    const gradesByText = this.#grades.getOrInsertComputed(key, () => new Map());
    return gradesByText.getOrInsertComputed(response, () => gradeSavedResponse(key, response));
  }

  #getAttemptId(label, attempt) {
    const { variant, response, correct, revealed = false } = attempt;
    const fields = [label, variant, response, correct, revealed];
    return this.#attemptIds.getOrInsertComputed(JSON.stringify(fields), () => {
      const { distractorIds = [], values = [], error = "" } = this.#gradeAttempt(label, attempt);
      this.#newAttempts.push([...fields, distractorIds, values, error]);
      return this.#attemptIds.size;
    });
  }
}

/** Return the merged records at `spans` of the open file `input`, or undefined if one is invalid. */
function readRecords(input, spans) {
  const merged = new Map();
  for (const [offset, length] of spans) {
    const buffer = Buffer.alloc(length);
    readSync(input, buffer, 0, length, offset);
    for (const record of JSON.parse(buffer).map(parseRecord)) {
      if (!record) return undefined;
      const key = `${record.kind} ${record.id}`;
      merged.set(key, mergeRecords(merged.get(key), record));
    }
  }
  return [...merged.values()];
}

json(process.stdin).then((request) => {
  const evaluator = new Evaluator(request);
  const [input, output] = [openSync(request.input, "r"), openSync(request.output, "w")];
  for (const spans of request.groups) {
    const records = readRecords(input, spans);
    writeFileSync(
      output,
      `${JSON.stringify(records ? evaluator.evaluateRecords(records) : null)}\n`,
    );
  }
  closeSync(output);
});

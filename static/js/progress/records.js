// Validate, upgrade and merge progress records.
// A record is {kind, id, at, value}; docs/progress.md lists the values.

import { createHistory, mergeByFingerprint, selectGreatest } from "./history.js";

export { createHistory, isGradeOnly } from "./history.js";

export const VERSION = 2;

/** Return whether this release reads the files and the stored entries of `version`. */
export const isReadableVersion = (version) => version === 1 || version === VERSION;

const isString = (value) => typeof value === "string";
const isBoolean = (value) => typeof value === "boolean";
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isArrayOf = (value, isItem) => Array.isArray(value) && value.every(isItem);

function isAttempt(attempt) {
  return (
    (isString(attempt?.response) || isArrayOf(attempt?.response, isString)) &&
    isBoolean(attempt.correct) &&
    isBoolean(attempt.revealed ?? false) &&
    isCount(attempt.variant) &&
    isCount(attempt.at)
  );
}

function isHistory(history) {
  if (!isString(history?.fingerprint) || !isCount(history.tries)) return false;
  const { first, last, best, revealed = [], outdated = [] } = history;
  const hasValidAttempts =
    first === null && last === null
      ? history.tries === 0 && !best
      : [first, last, best ?? last].every(isAttempt);
  return hasValidAttempts && isArrayOf(revealed, isCount) && isArrayOf(outdated, isString);
}

function isWrittenAnswer(answer) {
  return (
    isString(answer?.text) &&
    (answer.rating === null || isString(answer.rating)) &&
    isBoolean(answer.revealed) &&
    isCount(answer.at)
  );
}

/** The validator for each kind's value. A `null` value of any kind is a deletion marker. */
const VALIDATORS = new Map([
  ["answer", (value) => isHistory(value) || isArrayOf(value, isHistory)],
  ["written", isWrittenAnswer],
  ["goal", isBoolean],
  ["code", isString],
  ["exercise", (value) => value !== undefined],
  ["place", (value) => isString(value?.slug) && isString(value.anchor)],
  ["student", isString],
]);

/** Return `record`, of version 1 or 2, as a version 2 record. Returns undefined if it is invalid. */
export function parseRecord(record) {
  const { kind, id, at, value } = record ?? {};
  const isValidValue = VALIDATORS.get(kind);
  const isValid =
    isValidValue && isString(id) && isCount(at) && (value === null || isValidValue(value));
  if (!isValid) return undefined;
  if (kind !== "answer") return { kind, id, at, value };
  // The value of a version 1 answer is a single history.
  return { kind, id, at, value: mergeByFingerprint([value ?? []].flat().map(createHistory)) };
}

/** A passed exercise or a reached goal outranks a later record without it, and so does its code. */
function getSortKey({ kind, at, value }) {
  const isAchievement = kind === "goal" || kind === "exercise";
  return isAchievement ? [Boolean(value), isString(value?.code), at] : [at, value !== null];
}

/**
 * Keep the text that was edited last, and the latest rating. Opening a solution also writes a
 * record, so the later record may not have the later text.
 */
function mergeWrittenAnswers(records) {
  const edited = selectGreatest(records, ({ at, value }) => [
    value.at,
    at,
    value.text,
    value.revealed,
  ]);
  const rated = selectGreatest(records, ({ at, value }) => [
    value.rating !== null,
    at,
    value.rating,
  ]);
  const isOpened = records.some(({ value }) => value.opened);
  const value = { ...edited.value, rating: rated.value.rating, ...(isOpened && { opened: true }) };
  return { ...edited, at: Math.max(...records.map(({ at }) => at)), value };
}

/**
 * Merge two parsed records of one kind and id; `stored` may be undefined. The operation is
 * commutative and idempotent, and for every kind but "written" also associative.
 */
export function mergeRecords(stored, incoming) {
  if (!stored) return incoming;
  if (incoming.kind === "written" && stored.value && incoming.value)
    return mergeWrittenAnswers([stored, incoming]);
  if (incoming.kind !== "answer") return selectGreatest([stored, incoming], getSortKey);
  const value = mergeByFingerprint([...stored.value, ...incoming.value]);
  return { ...incoming, at: Math.max(stored.at, incoming.at), value };
}

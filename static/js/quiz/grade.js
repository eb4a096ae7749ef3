// Grade a response against an answer key. The page, the build and `eigenbook grades` all use this.

import { ResponseError } from "./errors.js";
import { parseNumbers } from "./numbers.js";

const RAISED_POINT = /(?<!\d)(\d+)[·⋅∙•\u318d](\d+)/;
const RELATIVE_EPSILON = 1e-12; // absorbs rounding error, so that 0.4 lies within 0.3 ± 0.1

/**
 * Return {correct, distractorIds, values}, or throw a ResponseError if `response` does not count
 * as an attempt. A saved response (`isSaved`) was counted already, so it gets a grade even if it
 * has too few digits or the wrong scale.
 */
export function gradeResponse(key, response, isSaved = false) {
  return key.options ? gradeChoices(key, response) : gradeNumbers(key, response, isSaved);
}

/** Like `gradeResponse` for a saved response, but return {correct: false, error} for an error. */
export function gradeSavedResponse(key, response) {
  try {
    return gradeResponse(key, response, true);
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    return { correct: false, distractorIds: [], values: [], error: error.code };
  }
}

/** Return {entries, isPercentage} for the typed `response`, with `entries` in the unit of `key`. */
export function readEntries(key, response, isSaved = false) {
  const { unit, shape } = key;
  const trimmed = response.trimEnd();
  const hasUnit = unit && unit !== "%" && trimmed.endsWith(unit) && trimmed !== unit;
  const text = hasUnit ? trimmed.slice(0, -unit.length) : response;
  const allowsPlusMinus = Boolean(key.up_to_sign || key.up_to_scale);
  const { entries, isPercentage } = parseNumbers(text, shape, isSaved, allowsPlusMinus);
  return {
    entries: isPercentage && unit === "%" ? scaleToPercent(entries) : entries,
    isPercentage,
  };
}

const scaleToPercent = (entries) =>
  entries.map(({ value, step }) => ({ value: value * 100, step: step * 100 }));

function gradeChoices({ options, right }, response) {
  if (response.length === 0) throw new ResponseError("empty");
  if (!Array.isArray(response) || !response.every((id) => options.includes(id))) {
    throw new ResponseError("unreadable");
  }
  const distractorIds = options.filter((id) => response.includes(id) && !right.includes(id));
  const correct = distractorIds.length === 0 && right.every((id) => response.includes(id));
  return { correct, distractorIds, values: [] };
}

function gradeNumbers(key, response, isSaved) {
  if (typeof response !== "string") throw new ResponseError("unreadable");
  const { entries, isPercentage } = readEntries(key, response, isSaved);
  const values = entries.map(({ value }) => value);
  if (matchesTarget(key, key.right, entries)) return { correct: true, distractorIds: [], values };
  const index = key.distractors.findIndex((target) => matchesTarget(key, target, entries));
  const distractorIds = index < 0 ? [] : [String(index)];
  if (!isSaved) {
    rejectRaisedDecimalPoint(key, response);
    const isCorrectWhenRounded = (candidate) =>
      candidate.some(({ value }) => value !== 0) && matchesTarget(key, key.right, candidate, true);
    // 0.839 where a percentage is asked, or 83.9% where the bare number 83.9 is.
    const scaled = scaleToPercent(entries);
    const isScaleInDoubt = isPercentage !== (key.unit === "%");
    if (
      isScaleInDoubt &&
      (matchesTarget(key, key.right, scaled) || (index < 0 && isCorrectWhenRounded(scaled)))
    ) {
      throw new ResponseError(isPercentage ? "no_percent" : "needs_percent", { distractorIds });
    }
    // A known wrong value is wrong even if it is also a rounding of the correct one.
    if (index < 0 && isCorrectWhenRounded(entries)) throw new ResponseError("more_digits");
  }
  return { correct: false, distractorIds, values };
}

/** 2·3 is a product, but 83·9 is not marked wrong as 747 if 83.9 is correct. */
function rejectRaisedDecimalPoint(key, response) {
  const match = RAISED_POINT.exec(response);
  if (!match) return;
  const decimal = response.replaceAll(new RegExp(RAISED_POINT, "g"), "$1.$2");
  if (!gradeSavedResponse(key, decimal).correct) return;
  const { 0: token, index: start } = match;
  throw new ResponseError("decimal_point", { start, end: start + token.length, token });
}

/** With `allowsRounding`, an entry also matches if it is the expected one with fewer digits. */
function matchesTarget(key, target, entries, allowsRounding = false) {
  const largest = Math.max(...target.values.map(Math.abs));
  const comparisons = target.values.map((expected, index) => {
    const { value: actual, step } = entries[index];
    const tolerance = target.tolerance * (target.is_relative ? Math.abs(expected) || largest : 1);
    // Almost any direction has a multiple that rounds to given small integers.
    const isRounded = allowsRounding && !(key.up_to_scale && step >= 1);
    const epsilon = RELATIVE_EPSILON * (Math.abs(expected) + tolerance);
    return { actual, expected, limit: tolerance + epsilon, rounding: isRounded ? step / 2 : 0 };
  });
  const columnCount = key.shape[1] ?? 1;
  const signs = key.up_to_sign || key.up_to_scale ? [1, -1] : [1];
  const matchesColumn = key.up_to_scale ? isPositiveMultiple : isWithinLimits;
  return [...Array(columnCount).keys()].every((columnIndex) => {
    const column = comparisons.filter((_, index) => index % columnCount === columnIndex);
    return signs.some((sign) =>
      matchesColumn(column.map((entry) => ({ ...entry, actual: sign * entry.actual }))),
    );
  });
}

const isWithinLimits = (column) =>
  column.every(
    ({ actual, expected, limit, rounding }) =>
      Math.abs(actual - expected) <= Math.max(limit, rounding * (1 + RELATIVE_EPSILON)),
  );

/** Return whether some s > 0 gives |actual − s·expected| ≤ s·limit + rounding for every entry. */
function isPositiveMultiple(column) {
  if (column.every(({ actual }) => actual === 0)) return false;
  let [minScale, maxScale] = [0, Infinity];
  for (const { actual, expected, limit, rounding } of column) {
    for (const side of [1, -1]) {
      // One side of the inequality, as s·slope ≥ bound.
      const [slope, bound] = [limit + side * expected, side * actual - rounding];
      if (slope > 0) minScale = Math.max(minScale, bound / slope);
      else if (slope < 0) maxScale = Math.min(maxScale, bound / slope);
      else if (bound > 0) return false;
    }
  }
  return maxScale > 0 && minScale <= maxScale;
}

// Report each scored question as an element of cmi.interactions.
//
// A question's index is its position in the package, so that a column of the LMS's report is one
// question for every student. SCORM allows no gaps: earlier unanswered questions are "neutral".

import { isGradeOnly } from "../progress/records.js";

const MAX_LENGTH = 254; // of 255, because a placeholder is one character longer
const OPTION_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789";

const truncateText = (text) => text.slice(0, MAX_LENGTH).toWellFormed();

/** Format typed text, or option ids as letters. Returns undefined for an unknown option. */
function formatResponse(response, { options = [] }) {
  if (typeof response === "string") return truncateText(response.trim());
  const letters = response.map((id) => OPTION_LETTERS[options.indexOf(id)]);
  return letters.includes(undefined) ? undefined : letters.sort().join(",");
}

/** Return the fields of the attempt that earned the point, or else of the last attempt. */
function getFields({ label, variants }, answer) {
  const id = truncateText(label.replace(/[^!-~]+/g, encodeURIComponent));
  const attempt = answer?.best ?? answer?.last;
  const variant = variants[attempt?.variant] ?? variants[0];
  const fields = { id, type: variant.options ? "choice" : "fill-in" };
  if (!attempt) return { ...fields, result: "neutral", student_response: "" };
  fields["correct_responses.0.pattern"] = formatResponse(variant.correct, variant);
  fields.result = answer.isEarned ? "correct" : "wrong";
  // A response that this browser lacks must not erase the one that the LMS has.
  if (!isGradeOnly(attempt)) fields.student_response = formatResponse(attempt.response, variant);
  return fields;
}

/**
 * Return the values by element for `interactions` (export/interactions.py) and their resolved
 * `answers`. The first `storedCount` are always included, because an update may have moved them.
 */
export function getInteractionValues(interactions, answers, storedCount) {
  const count = Math.max(storedCount, answers.findLastIndex((answer) => answer?.last) + 1);
  const entries = Array.from({ length: count }, (_, index) => {
    const fields = interactions[index]
      ? getFields(interactions[index], answers[index])
      : { id: "removed", result: "neutral", student_response: "" };
    return Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [`cmi.interactions.${index}.${name}`, value]);
  });
  return Object.fromEntries(entries.flat());
}

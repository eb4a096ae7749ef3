// Show how a typed response was read, or why it cannot be graded.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { ResponseError } from "./errors.js";
import { readEntries } from "./grade.js";
import { MAX_BRACKET_DEPTH, MAX_RESPONSE_LENGTH } from "./numbers.js";

const MAX_EXCERPT_LENGTH = 24; // characters

/** Format `value` in full if it has at most 12 significant digits, and else with 6 and "…". */
function formatNumber(value) {
  const exact = Number(value.toPrecision(12));
  const isExact = exact === Number(value.toPrecision(15));
  const digitCount = Math.min(15, Math.max(6, Math.ceil(Math.log10(Math.abs(value))) + 2));
  const text = isExact ? String(exact) : `${Number(value.toPrecision(digitCount))}…`;
  return text.replaceAll("-", "−");
}

const truncateEnd = (text) =>
  text.length > MAX_EXCERPT_LENGTH ? `${text.slice(0, MAX_EXCERPT_LENGTH)}…` : text;
const truncateStart = (text) =>
  text.length > MAX_EXCERPT_LENGTH ? `…${text.slice(-MAX_EXCERPT_LENGTH)}` : text;

/** Show the entries of `response` in `preview`, or nothing if it cannot be read yet. */
export function showReading(preview, key, response, isSaved) {
  let entries;
  try {
    ({ entries } = readEntries(key, response, isSaved));
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    preview.replaceChildren();
    return;
  }
  const suffix = key.unit === "%" ? "%" : "";
  const cells = entries.map(({ value }) => createElement("span", {}, formatNumber(value) + suffix));
  const values = createElement("span", { class: "quiz-values" }, ...cells);
  values.style.setProperty("--columns", key.shape[1] ?? entries.length);
  const children = [createElement("span", {}, translate("quiz.reading")), values];
  // Replacing equal content would make a screen reader repeat it.
  const isUnchanged = preview.lastChild?.isEqualNode(values);
  if (!isUnchanged) preview.replaceChildren(...children);
}

/** Show `response` in `preview` with the cause of `error` marked, if it has a position. */
export function showErrorPosition(preview, response, { start, end, token }) {
  if (!token) return;
  const excerpt = createElement(
    "span",
    { class: "quiz-excerpt", "aria-hidden": "true" },
    truncateStart(response.slice(0, start)),
    createElement("mark", {}, truncateEnd(token)),
    truncateEnd(response.slice(end)),
  );
  preview.replaceChildren(excerpt);
}

export function formatResponseError({ code, token = "" }, key) {
  if (key.options) return translate("quiz.faults.no_choice");
  const [rows, columns] = key.shape;
  const shapeCode = ["shape_number", "shape", "shape_matrix"][key.shape.length];
  return translate(`quiz.faults.${code === "shape" ? shapeCode : code}`, {
    n: rows,
    rows,
    columns,
    typed: truncateEnd(token),
    decimal: token.replace(/\{,\}|[,，]/, "."),
    whole: token.replace(/\{,\}|[,，]/, ""),
    length: MAX_RESPONSE_LENGTH,
    depth: MAX_BRACKET_DEPTH,
  });
}

// Parse a typed number, vector or matrix.

import { ResponseError } from "./errors.js";
import { evaluateTree, isScalar } from "./evaluate.js";
import { normalizeResponse } from "./normalize.js";
import { SyntaxError as GrammarError, parse } from "./response.peggy";

export const MAX_RESPONSE_LENGTH = 1000; // UTF-16 code units
export const MAX_BRACKET_DEPTH = 20;

const OPENING_BRACKETS = "([{<";
const CLOSING_BRACKETS = ")]}>";
// If no reading has the expected shape, the error that comes first here is reported.
const ERROR_PRIORITY = [
  ...["zero_division", "not_real", "too_large", "grouping"],
  ...["space", "shape", "operation", "mixed_percent", "ragged"],
];

/**
 * Return {entries, isPercentage}, or throw a ResponseError. `entries` are {value, step} in
 * row-major order, as in evaluate.js. `shape` decides what commas and spaces mean.
 *
 * With `isSaved`, an ambiguous notation has the value that version 1 of the progress format gave
 * it: 1/2√3 is 1/(2√3). In a new response it is an error. With `allowsPlusMinus`, ±x is read as x.
 */
export function parseNumbers(response, shape, isSaved = false, allowsPlusMinus = false) {
  if (response.length > MAX_RESPONSE_LENGTH) throw new ResponseError("too_long");
  const { text, offsets } = normalizeResponse(response);
  if (!text.trim()) throw new ResponseError("empty");
  try {
    const { rows, isPercentage } = selectReading(text, shape, isSaved, allowsPlusMinus);
    return { entries: rows.flat(), isPercentage };
  } catch (error) {
    if (error instanceof ResponseError && error.start !== undefined) {
      const [start, end] = [offsets[error.start], offsets[error.end]];
      Object.assign(error, { start, end, token: response.slice(start, end) });
    }
    throw error;
  }
}

function selectReading(text, shape, isSaved, allowsPlusMinus) {
  const depths = computeBracketDepths(text);
  const isScalarExpected = shape.length === 0;
  const errors = [];
  for (const reading of listParserOptions(text, depths, shape, isSaved)) {
    const options = { ...reading, shape, allowsPlusMinus };
    const { value, ambiguity, error } = readText(options.text ?? text, options);
    if (error || !hasShape(value.rows, shape)) {
      if (!options.startRule) errors.push(error ?? createShapeError(text, shape));
      continue;
    }
    if (ambiguity && (!isSaved || ambiguity.code === "ambiguous")) throw ambiguity;
    if (isScalarExpected && !isSaved && isBracketedList(text, options)) {
      throw new ResponseError("shape");
    }
    return value;
  }
  const semanticError = ERROR_PRIORITY.map((code) => errors.find((e) => e.code === code)).find(
    Boolean,
  );
  throw semanticError ?? describeSyntaxError(text, Math.max(...errors.map(({ start }) => start)));
}

/** Yield the options of response.peggy for each reading of `text`, the most usual first. */
function* listParserOptions(text, depths, shape, isSaved) {
  const isScalar = shape.length === 0;
  const commaModes = text.includes(",") ? [isScalar, !isScalar] : [false];
  // A space separates entries from this bracket depth on. With 1, "1/2 [4 2]" is a product.
  const spaceModes = isScalar ? [Infinity, 0] : [0, 1, Infinity];
  for (const hasDecimalComma of commaModes) {
    for (const minDepth of /[ \\]/.test(text) ? spaceModes : [0]) {
      yield { isScalar, isSaved, hasDecimalComma, isSpaceSeparator: (i) => depths[i] >= minDepth };
    }
  }
  if (!isSaved || isScalar) return;
  const isVector = shape.length === 1;
  for (const hasDecimalComma of commaModes) {
    yield {
      startRule: "LooseList",
      text: isVector ? text.replace(/\^t|ᵀ/g, "") : text,
      isVector,
      hasDecimalComma,
      isSpaceSeparator: () => true,
    };
  }
}

/** Return {value, ambiguity} or {error}. */
function readText(text, options) {
  try {
    return evaluateTree(parse(text, options), text, options.shape);
  } catch (error) {
    if (error instanceof ResponseError) return { error };
    if (!(error instanceof GrammarError)) throw error;
    return { error: { start: error.location.start.offset } };
  }
}

/** Return whether `text` is also a vector in brackets, as "(2,1)" is and "2,1" is not. */
function isBracketedList(text, options) {
  if (!/[([{<][^)\]}>]*\d,\d/.test(text)) return false;
  const { value } = readText(text, { ...options, hasDecimalComma: false });
  return Boolean(value) && !isScalar(value);
}

/** A vector may be a row or a column, and a matrix may be one row of all its entries. */
function hasShape(rows, [height = 1, width]) {
  if (rows.length * rows[0].length !== height * (width ?? 1)) return false;
  return rows.length === 1 || rows[0].length === (width ?? 1);
}

function createShapeError(text, shape) {
  const gap = shape.length === 0 && !/[,;&([{<]/.test(text) && /\S+ +\S+/.exec(text);
  if (!gap) return new ResponseError("shape");
  return new ResponseError("space", { start: gap.index, end: gap.index + gap[0].length });
}

/** Return the number of open brackets before each offset of `text`. */
function computeBracketDepths(text) {
  const depths = [0];
  for (let offset = 0; offset < text.length; offset++) {
    const change =
      OPENING_BRACKETS.includes(text[offset]) - CLOSING_BRACKETS.includes(text[offset]);
    depths.push(Math.max(0, depths[offset] + change));
    if (depths[offset + 1] > MAX_BRACKET_DEPTH) throw new ResponseError("too_deep");
  }
  return depths;
}

/** Return the offset of the first bracket of `text` that has no partner, or undefined. */
function findUnmatchedBracket(text) {
  const openOffsets = [];
  for (let offset = 0; offset < text.length; offset++) {
    if (OPENING_BRACKETS.includes(text[offset])) openOffsets.push(offset);
    const kind = CLOSING_BRACKETS.indexOf(text[offset]);
    if (kind >= 0 && text[openOffsets.pop()] !== OPENING_BRACKETS[kind]) return offset;
  }
  return openOffsets.at(-1);
}

/** Name the cause of a syntax error. `offset` is the furthest that any reading reached. */
function describeSyntaxError(text, offset) {
  const createError = (code, start, length) =>
    new ResponseError(code, { start, end: start + length });
  const [, space, token] = /^( *)([\d.,]+|\\?\p{L}+|[+-]+|\S)?/u.exec(text.slice(offset));
  if (/\p{L}/u.test(token ?? "")) {
    const stem = /\\?\p{L}*$/u.exec(text.slice(0, offset + space.length))[0];
    return createError("word", offset + space.length - stem.length, stem.length + token.length);
  }
  const bracketOffset = findUnmatchedBracket(text);
  if (bracketOffset !== undefined) {
    const isComparison = "<>".includes(text[bracketOffset]);
    return createError(isComparison ? "unreadable" : "unmatched", bracketOffset, 1);
  }
  if (!token) return createError("unfinished", text.trimEnd().length - 1, 1);
  return createError("unreadable", offset + space.length, token.length);
}

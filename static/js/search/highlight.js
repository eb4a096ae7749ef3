// Finds the matches of a query in a text, and splits the text for highlighting.

import { isKorean, listKoreanStems, normalizeTerm, WORD_PATTERN } from "./terms.js";

const SNIPPET_LENGTH = 170; // characters
const LEADING_CONTEXT_LENGTH = 45; // characters
const MAX_CANDIDATE_COUNT = 40;

/** Return a RegExp for a Korean `word`. A stem of three syllables or more may contain spaces. */
export function createKoreanPattern(word) {
  const sources = listKoreanStems(word).map((stem) => [...stem].join(stem.length > 2 ? " ?" : ""));
  return new RegExp(sources.join("|"), "g");
}

/** Return the sorted [start, end] spans of `text` that match `koreanPatterns` or `terms`. */
export function findSpans(text, koreanPatterns, terms) {
  const koreanMatches = koreanPatterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  const otherMatches = [...text.matchAll(WORD_PATTERN)].filter(
    ([word]) => !isKorean(word) && terms.includes(normalizeTerm(word)),
  );
  return [...koreanMatches, ...otherMatches]
    .map((match) => [match.index, match.index + match[0].length])
    .sort((a, b) => a[0] - b[0]);
}

/** Split `text[start:end]` at `spans`. The parts at odd indices are the matches. */
export function splitAtSpans(text, spans, start = 0, end = text.length) {
  const parts = [];
  let offset = start;
  for (const [spanStart, spanEnd] of spans) {
    if (spanStart < offset || spanEnd > end) continue;
    parts.push(text.slice(offset, spanStart), text.slice(spanStart, spanEnd));
    offset = spanEnd;
  }
  parts.push(text.slice(offset, end) + (end < text.length ? " …" : ""));
  if (start > 0) parts[0] = `… ${parts[0]}`;
  return parts;
}

/** Return the passage with the most distinct matches, cut between words and split at `spans`. */
export function createSnippet(text, spans) {
  const length = /[가-힣]/.test(text) ? SNIPPET_LENGTH * 0.6 : SNIPPET_LENGTH;
  function countDistinctTerms([offset]) {
    const limit = offset + length - LEADING_CONTEXT_LENGTH;
    const nearbySpans = spans.filter(([start, end]) => start >= offset && end <= limit);
    return new Set(nearbySpans.map((span) => normalizeTerm(text.slice(...span)))).size;
  }
  const [bestSpan] = spans
    .slice(0, MAX_CANDIDATE_COUNT)
    .sort((a, b) => countDistinctTerms(b) - countDistinctTerms(a));
  const start =
    bestSpan?.[0] > LEADING_CONTEXT_LENGTH
      ? text.lastIndexOf(" ", bestSpan[0] - LEADING_CONTEXT_LENGTH / 2) + 1
      : 0;
  const end = text.indexOf(" ", start + length);
  return splitAtSpans(text, spans, start, end < 0 ? text.length : end);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createKoreanPattern,
  createSnippet,
  findSpans,
  splitAtSpans,
} from "../../../static/js/search/highlight.js";

test("createKoreanPattern allows spaces only in stems of three syllables or more", () => {
  assert.match("공분산 행렬", createKoreanPattern("공분산행렬을"));
  assert.doesNotMatch("부분 산출", createKoreanPattern("분산"));
});

test("findSpans returns Korean and other matches in text order", () => {
  const text = "Matrices 즉 행렬은";
  const spans = findSpans(text, [createKoreanPattern("행렬")], ["matrix"]);
  assert.deepEqual(splitAtSpans(text, spans), ["", "Matrices", " 즉 ", "행렬", "은"]);
});

test("splitAtSpans skips a span that overlaps the previous one", () => {
  const spans = [
    [1, 3],
    [2, 4],
  ];
  assert.deepEqual(splitAtSpans("abcde", spans), ["a", "bc", "de"]);
});

test("createSnippet selects the passage with the most distinct terms", () => {
  const filler = "word ".repeat(60);
  const text = `scree scree scree ${filler}scree plot ${filler}`;
  const parts = createSnippet(text, findSpans(text, [], ["scree", "plot"]));
  assert.deepEqual(parts.slice(1, -1), ["scree", " ", "plot"]);
  assert.match(parts[0], /^… (word )+$/);
  assert.match(parts.at(-1), /^( word)+ …$/);
});

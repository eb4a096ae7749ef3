import assert from "node:assert/strict";
import { test } from "node:test";
import {
  listKoreanStems,
  listSyllableTerms,
  normalizeTerm,
  tokenizeText,
} from "../../../static/js/search/terms.js";

for (const [variant, word] of [
  ["EIGENVECTORS", "eigenvector"],
  ["matrices", "matrix"],
  ["axes", "axis"],
  ["entries", "entry"],
  ["centring", "centering"],
  ["centred", "centered"],
  ["standardize", "standardise"],
  ["Poincaré", "poincare"],
]) {
  test(`normalizeTerm gives ${variant} the term of ${word}`, () => {
    assert.equal(normalizeTerm(variant), normalizeTerm(word));
  });
}

test("normalizeTerm keeps a final s that is not a plural", () => {
  const words = ["basis", "loss", "radius"];
  assert.deepEqual(words.map(normalizeTerm), words);
});

test("listKoreanStems removes particles and the plural suffix", () => {
  assert.deepEqual(listKoreanStems("축은"), ["축은", "축"]);
  assert.deepEqual(listKoreanStems("벡터들을"), ["벡터들을", "벡터들", "벡터"]);
  assert.deepEqual(listKoreanStems("행렬의"), ["행렬의", "행렬"]);
});

test("listKoreanStems keeps an ambiguous suffix when one syllable would remain", () => {
  assert.deepEqual(listKoreanStems("정의"), ["정의"]);
});

test("listSyllableTerms returns bigrams, or the only syllable", () => {
  assert.deepEqual(listSyllableTerms("공분산"), ["공분", "분산"]);
  assert.deepEqual(listSyllableTerms("축"), ["축"]);
});

test("tokenizeText ignores spaces in a Korean compound", () => {
  assert.deepEqual(tokenizeText("공분산 행렬"), tokenizeText("공분산행렬"));
});

test("tokenizeText separates scripts and drops punctuation", () => {
  assert.deepEqual(tokenizeText("PCA를 (Scores)"), ["pca", "를", "score"]);
  assert.deepEqual(tokenizeText("((("), []);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { shuffleItems } from "../../../static/js/quiz/shuffle.js";

test("shuffleItems gives the same permutation for the same seed, whatever the items", () => {
  const indexes = shuffleItems([0, 1, 2, 3], "reader/qz");
  assert.deepEqual(indexes.toSorted(), [0, 1, 2, 3]);
  assert.deepEqual(
    shuffleItems([..."wxyz"], "reader/qz"),
    indexes.map((index) => "wxyz"[index]),
  );
});

test("shuffleItems gives every order about equally often", () => {
  const seeds = Array.from({ length: 12_000 }, (_, reader) => `${reader}/qz`);
  const groups = Map.groupBy(seeds, (seed) => shuffleItems([..."abcd"], seed).join(""));
  assert.equal(groups.size, 24);
  for (const { length } of groups.values()) assert.ok(length > 420 && length < 580, `${length}`);
});

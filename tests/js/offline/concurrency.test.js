import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { runConcurrently } from "../../../static/js/offline/concurrency.js";

const ITEMS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

test("runConcurrently processes each item once, four at a time", async () => {
  const processedItems = [];
  let runningCount = 0;
  let maxRunningCount = 0;
  await runConcurrently(new Set(ITEMS), async (item) => {
    maxRunningCount = Math.max(maxRunningCount, ++runningCount);
    await setImmediate();
    runningCount--;
    processedItems.push(item);
  });
  assert.deepEqual(processedItems, ITEMS);
  assert.equal(maxRunningCount, 4);
});

test("runConcurrently finishes running calls and starts no others when one rejects", async () => {
  const processedItems = [];
  const promise = runConcurrently(ITEMS, async (item) => {
    if (item === 1 || item === 2) throw new Error(`item ${item}`);
    await setImmediate();
    processedItems.push(item);
  });
  await assert.rejects(promise, { message: "item 1" });
  assert.deepEqual(processedItems, [0, 3]);
});

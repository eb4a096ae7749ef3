import assert from "node:assert/strict";
import { test } from "node:test";
import { computeResult } from "../../../static/js/scorm/result.js";

const EARNED = { last: {}, isEarned: true };
const MISSED = { last: {}, isEarned: false };
const REVEALED = { last: null, isEarned: false };
const NEW = { status: "not attempted" };

for (const [name, answers, passMark, previous, score, status] of [
  ["has no score before an attempt", [undefined, REVEALED], 50, NEW, undefined, "incomplete"],
  ["completes a package without questions", [], undefined, NEW, undefined, "completed"],
  ["counts a revealed question as done", [EARNED, REVEALED], undefined, NEW, 50, "completed"],
  ["passes at the pass mark", [EARNED, undefined], 50, NEW, 50, "passed"],
  ["does not fail an unfinished attempt", [MISSED, undefined], 50, NEW, 0, "incomplete"],
  ["fails a finished attempt", [EARNED, MISSED], 51, NEW, 50, "failed"],
  ["never lowers a result", [EARNED, MISSED], 90, { score: 80, status: "passed" }, 80, "passed"],
]) {
  test(`computeResult ${name}`, () => {
    assert.deepEqual(computeResult(answers, passMark, previous), { score, status });
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { splitAnswer } from "../../../static/js/written/segments.js";

const summarize = (answer) =>
  splitAnswer(answer).map(({ source, tex, isDisplay }) => (tex ? [tex, isDisplay] : source));

test("splitAnswer reads each pair of delimiters", () => {
  assert.deepEqual(summarize("a $x$$ y $ b $$u\nv$$\\(p\\)\\[q \\\\[1ex] r\\] c"), [
    "a ",
    ["x", false],
    [" y ", false],
    " b ",
    ["u\nv", true],
    ["p", false],
    ["q \\\\[1ex] r", true],
    " c",
  ]);
});

test("splitAnswer keeps prices, escaped dollars and unclosed delimiters as text", () => {
  assert.deepEqual(summarize("$5 or $6"), ["$5 or $6"]);
  assert.deepEqual(summarize("\\$a\\$ $\\$$"), ["$a$ ", ["\\$", false]]);
  assert.deepEqual(summarize("\\( \\[ $$ x"), ["\\( \\[ $$ x"]);
});

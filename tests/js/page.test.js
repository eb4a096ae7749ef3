import assert from "node:assert/strict";
import { test } from "node:test";
import { interpolate } from "../../static/js/page.js";

test("interpolate replaces every placeholder that has a value", () => {
  assert.equal(interpolate("{n} of {total}: {n}{unit}", { n: 0, total: 3, unit: "" }), "0 of 3: 0");
});

test("interpolate keeps placeholders that have no value", () => {
  const template = "{missing} {empty} {constructor} {a b} {}";
  assert.equal(interpolate(template, { empty: undefined }), template);
});

test("interpolate inserts values literally", () => {
  assert.equal(interpolate("{a} {b}", { a: "{b} $& $1", b: "x" }), "{b} $& $1 x");
});

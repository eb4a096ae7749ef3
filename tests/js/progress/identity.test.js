import assert from "node:assert/strict";
import { test } from "node:test";
import { isFileOfBook, isStorageOfBook } from "../../../static/js/progress/identity.js";
import { makeAnswer, makeOutline } from "./factories.js";

const outline = makeOutline(["a", "b"]);
const config = { book: "new", has_explicit_id: false, practice: outline };
const match = makeAnswer("a");
const mismatch = makeAnswer("b", { fingerprint: "other" });
const makeRecord = (kind, id, value = true) => ({ kind, id, at: 1, value });

test("isFileOfBook requires a majority of matching items when the ids differ", () => {
  const isAccepted = (...records) => isFileOfBook({ book: "old", records }, config);
  assert.ok(isAccepted(match));
  assert.ok(isAccepted(makeRecord("goal", "sim/goal"), makeRecord("exercise", "exr"), mismatch));
  assert.ok(!isAccepted(match, mismatch));
  assert.ok(!isAccepted());
});

test("isFileOfBook compares only the ids when one is explicit", () => {
  const data = { book: "old", records: [match] };
  assert.ok(!isFileOfBook({ ...data, has_explicit_id: true }, config));
  assert.ok(!isFileOfBook(data, { ...config, has_explicit_id: true }));
  assert.ok(isFileOfBook({ book: "new", has_explicit_id: true, records: [] }, config));
});

test("isStorageOfBook requires one matching item, or else no foreign bookmark", () => {
  const makeBookmark = (slug) => makeRecord("place", "last", { slug, anchor: "" });
  assert.ok(isStorageOfBook([match, mismatch], outline));
  assert.ok(!isStorageOfBook([mismatch, makeBookmark("intro")], outline));
  assert.ok(isStorageOfBook([makeRecord("code", "cell", "1"), makeBookmark("intro")], outline));
  assert.ok(!isStorageOfBook([makeBookmark("other")], outline));
});

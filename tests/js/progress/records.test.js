import assert from "node:assert/strict";
import { test } from "node:test";
import { resolveAnswer } from "../../../static/js/progress/marks.js";
import { mergeRecords, parseRecord } from "../../../static/js/progress/records.js";
import { makeAnswer } from "./factories.js";

const QUESTION = { fingerprint: "a", v1: [] };

/** Return a seeded function that selects one of its arguments. */
function createSelector(seed) {
  let state = seed;
  return (...choices) => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length];
  };
}

function generateRecord(kind, select) {
  const generateAttempt = () => ({
    variant: select(0, 1),
    response: select("", "1", "2", ["x"]),
    correct: select(true, false, false),
    at: select(1, 2, 3),
    revealed: select(true, false),
  });
  const generateHistory = () => ({
    fingerprint: select("a", "a", "b"),
    revealed: select([], [0], [1, 0]),
    outdated: select([], ["c"]),
    ...select(
      { tries: 0, first: null, last: null },
      { tries: select(1, 2, 3), first: generateAttempt(), last: generateAttempt() },
      { tries: 3, first: generateAttempt(), last: generateAttempt(), best: generateAttempt() },
    ),
  });
  const values = {
    answer: [generateHistory(), [generateHistory(), generateHistory()]],
    exercise: [true, { name: "f", code: "1" }, { name: "f", code: "2" }],
    goal: [true, false],
    code: ["1", "2"],
    written: [
      {
        text: select("x", "y"),
        rating: select(null, "partial"),
        revealed: select(true, false),
        at: select(0, 1),
        ...select({}, { opened: true }),
      },
    ],
  };
  return parseRecord({ kind, id: "a", at: select(1, 2, 3), value: select(null, ...values[kind]) });
}

const hasPoint = ({ kind, value }) =>
  kind === "answer" ? Boolean(resolveAnswer(value, QUESTION)?.isEarned) : Boolean(value);

for (const kind of ["answer", "exercise", "goal", "code", "written"]) {
  test(`merging ${kind} records is commutative and idempotent, and keeps every point`, () => {
    const select = createSelector(13);
    for (let i = 0; i < 1000; i++) {
      const [a, b, c] = [0, 1, 2].map(() => generateRecord(kind, select));
      const merged = mergeRecords(a, b);
      assert.deepEqual(mergeRecords(b, a), merged);
      if (kind !== "written")
        assert.deepEqual(mergeRecords(merged, c), mergeRecords(a, mergeRecords(b, c)));
      assert.deepEqual(mergeRecords(a, a), a);
      assert.deepEqual(mergeRecords(merged, b), merged);
      assert.deepEqual(parseRecord(JSON.parse(JSON.stringify(merged))), merged);
      if (kind === "code" || kind === "written") continue;
      assert.equal(hasPoint(merged), hasPoint(a) || hasPoint(b));
      assert.equal(Boolean(merged.value?.code), Boolean(a.value?.code || b.value?.code));
    }
  });
}

test("opening a solution on another device does not replace a written answer", () => {
  const typed = { text: "x", rating: "partial", revealed: false, at: 1 };
  const opened = { text: "", rating: null, revealed: false, at: 0, opened: true };
  const [earlier, later] = [typed, opened].map((value, at) => ({
    kind: "written",
    id: "a",
    at,
    value,
  }));
  assert.deepEqual(mergeRecords(earlier, later).value, { ...typed, opened: true });
  assert.equal(mergeRecords(earlier, { ...later, value: null }).value, null);
});

test("parseRecord rejects an invalid record", () => {
  const answer = makeAnswer("a");
  const [history] = answer.value;
  assert.deepEqual(parseRecord({ ...answer, value: null }).value, []);
  const overrides = [
    { kind: "other" },
    { id: 1 },
    { at: -1 },
    { value: { tries: 1 } },
    { value: [null] },
    { value: [{ ...history, last: null }] },
    { value: [{ ...history, best: { correct: true } }] },
    { value: [{ ...history, revealed: null }] },
    { kind: "written", value: { text: 1, rating: null, revealed: false, at: 1 } },
  ];
  for (const override of overrides)
    assert.equal(parseRecord({ ...answer, ...override }), undefined);
  assert.equal(parseRecord(null), undefined);
});

test("a merge keeps the earlier first attempt and the later last attempt", () => {
  const earlier = makeAnswer("a", { response: "2", correct: false });
  const later = makeAnswer("a", { at: 2 });
  const { first, last, tries } = resolveAnswer(mergeRecords(earlier, later).value, QUESTION);
  assert.deepEqual([first, last, tries], [earlier.value[0].first, later.value[0].last, 2]);
});

test("a merge keeps a response when the later record has only a grade", () => {
  const stored = makeAnswer("a");
  const gradeOnly = makeAnswer("a", { response: "", at: 2 });
  assert.deepEqual(mergeRecords(stored, gradeOnly).value, stored.value);
});

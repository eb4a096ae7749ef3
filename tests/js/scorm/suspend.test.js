import assert from "node:assert/strict";
import { test } from "node:test";
import { resolveAnswer } from "../../../static/js/progress/marks.js";
import { createHistory, mergeRecords, parseRecord } from "../../../static/js/progress/records.js";
import { computeShortHash } from "../../../static/js/scorm/encoding.js";
import {
  encodeProgress,
  formatSuspendData,
  parseSuspendData,
  restoreProgress,
} from "../../../static/js/scorm/suspend.js";
import { makeAnswer, makeOutline } from "../progress/factories.js";

function createStorage(initialRecords = []) {
  const records = new Map();
  function mergeRecord(record) {
    const key = `${record.kind}:${record.id}`;
    records.set(key, mergeRecords(records.get(key), parseRecord(record)));
  }
  initialRecords.forEach(mergeRecord);
  return { records, mergeRecord, get: (kind, id) => records.get(`${kind}:${id}`)?.value };
}

const serializeRecords = (records, outline) =>
  formatSuspendData("1z141z3", encodeProgress(createStorage(records), outline));

function restoreText(text, outline, storage = createStorage()) {
  restoreProgress(parseSuspendData(text), storage, outline);
  return storage;
}

const getAnswer = (storage, outline, label, gradeTyped) =>
  resolveAnswer(storage.get("answer", label), outline[0].questions[label], gradeTyped);

/** Return every record of up to three right, wrong or revealed attempts, with its own label. */
function listAnswerRecords() {
  const outcomes = [{ correct: false }, { correct: true }, { correct: true, revealed: true }];
  const extendSequences = (sequences) =>
    sequences.flatMap((sequence) => outcomes.map((outcome) => [...sequence, outcome]));
  const singles = extendSequences([[]]);
  const pairs = extendSequences(singles);
  return [[], ...singles, ...pairs, ...extendSequences(pairs)].map((sequence, index) => {
    const id = `qz-${index}`;
    const value = sequence.map((outcome, i) => {
      const attempt = { ...outcome, variant: i, response: `−${i}|~#!:*%√3`, at: i + 1 };
      const revealed = outcome.revealed ? [i] : [];
      return createHistory({
        fingerprint: id,
        tries: i + 1,
        first: attempt,
        last: attempt,
        revealed,
      });
    });
    if (value.length === 0) value.push(createHistory({ fingerprint: id, revealed: [3, 12] }));
    return { kind: "answer", id, at: 9, value };
  });
}

test("suspend data round-trips every sequence of attempts, apart from timestamps", () => {
  const removeTimes = (answer) => JSON.stringify(answer, (key, v) => (key === "at" ? 0 : v));
  for (const record of listAnswerRecords()) {
    const outline = makeOutline([record.id]);
    const storage = restoreText(serializeRecords([record], outline), outline);
    assert.equal(
      removeTimes(getAnswer(storage, outline, record.id)),
      removeTimes(getAnswer(createStorage([record]), outline, record.id)),
    );
  }
});

test("suspend data round-trips options, goals and exercises", () => {
  const outline = makeOutline(["a"]);
  const response = ["0a1b2c", "3d4e5f"];
  Object.assign(outline[0].questions.a, { right: response, wrong: [] });
  const records = [
    makeAnswer("a", { response }),
    { kind: "goal", id: "sim/goal", at: 1, value: true },
    { kind: "exercise", id: "exr", at: 1, value: { name: "f", code: "pass" } },
  ];
  const storage = restoreText(serializeRecords(records, outline), outline);
  assert.deepEqual(getAnswer(storage, outline, "a").last.response, response);
  assert.equal(storage.get("goal", "sim/goal"), true);
  assert.equal(storage.get("exercise", "exr"), true);
});

for (const itemCount of [400, 500]) {
  test(`suspend data holds the marks and reveals of ${itemCount} items`, () => {
    const samples = listAnswerRecords();
    const records = Array.from({ length: itemCount }, (_, index) => {
      const { value, ...record } = samples[index % samples.length];
      const id = `qz-${index}`;
      return { ...record, id, value: value.map((history) => ({ ...history, fingerprint: id })) };
    });
    const outline = makeOutline(records.map(({ id }) => id));
    const text = serializeRecords(records, outline);
    assert.ok(text.length < 4096);
    const listMarks = (storage) =>
      records.map(({ id }) => {
        const { isEarned, first, last, revealed } = getAnswer(storage, outline, id);
        return [isEarned, first?.correct, first?.revealed, last?.correct, revealed.length > 0];
      });
    assert.deepEqual(listMarks(restoreText(text, outline)), listMarks(createStorage(records)));
  });
}

test("restoreProgress leaves the records that produced the data unchanged", () => {
  const records = listAnswerRecords();
  const outline = makeOutline(records.map(({ id }) => id));
  const storage = restoreText(serializeRecords(records, outline), outline, createStorage(records));
  assert.deepEqual(storage.records, createStorage(records).records);
});

test("an answer is graded again after a new key, and dropped after a new revision", () => {
  const outline = makeOutline(["a"]);
  const text = serializeRecords([makeAnswer("a")], outline);
  outline[0].questions.a.fingerprint = "other";
  const storage = restoreText(text, outline);
  assert.equal(getAnswer(storage, outline, "a"), undefined);
  assert.equal(getAnswer(storage, outline, "a", () => true).isEarned, true);
  outline[0].questions.a.fingerprint = "a-2";
  assert.equal(restoreText(text, outline).records.size, 0);
});

test("an unmatched version 1 entry is kept until a package lists its fingerprint", () => {
  const outline = makeOutline(["a"]);
  const storage = createStorage();
  const data = parseSuspendData(`1|mymxq6bv|${computeShortHash("0123456789")}3:1:0:9.52`);
  const body = encodeProgress(storage, outline, restoreProgress(data, storage, outline));
  assert.equal(storage.records.size, 0);
  outline[0].questions.a.v1.push("0123456789");
  restoreText(formatSuspendData(data.attemptId, body), outline, storage);
  assert.equal(getAnswer(storage, outline, "a").best.response, "9.52");
});

test("an empty version 1 response does not replace a stored one", () => {
  const outline = makeOutline(["a"]);
  const text = `1|mymxq6bv|${computeShortHash("a")}3:1:0:`;
  const storage = restoreText(text, outline, createStorage([makeAnswer("a")]));
  const { first, last, best } = getAnswer(storage, outline, "a");
  assert.deepEqual([first.response, last.response, best.response], ["1", "1", "1"]);
});

test("parseSuspendData accepts a placeholder, and rejects unreadable data", () => {
  const text = serializeRecords([makeAnswer("a")], makeOutline(["a"]));
  assert.deepEqual(parseSuspendData(`${text} `), parseSuspendData(text));
  for (const invalidText of [text.replace("2|", "3|"), `${text}?`, text.slice(0, -1), "1|aa|?"]) {
    assert.equal(parseSuspendData(invalidText), undefined);
  }
});

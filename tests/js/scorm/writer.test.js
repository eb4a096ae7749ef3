import assert from "node:assert/strict";
import test from "node:test";
import { LmsWriter, NetworkError } from "../../../static/js/scorm/writer.js";

const SCORE = "cmi.core.score.raw";

test("flush keeps values pending when only the placeholder commit is lost", async (context) => {
  context.mock.method(globalThis, "fetch", async () => new Response());
  Object.assign(globalThis, { document: { hidden: false }, location: { href: "" } });
  const arrivals = [false, true, true, true];
  const scores = [];
  const lms = {
    set: (_element, value) => scores.push(value),
    commitAndVerify: async () => arrivals.shift(),
  };
  const writer = new LmsWriter(lms, {}, true);
  writer.stageValues({ [SCORE]: 100 });

  await assert.rejects(writer.flush(), NetworkError);
  await writer.flush();
  assert.deepEqual(scores, ["99.999", "100", "99.999", "100"]);
  assert.equal(writer.hasFailed, false);
});

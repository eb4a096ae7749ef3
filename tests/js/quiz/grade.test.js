import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import table from "../../fixtures/grading-cases.json" with { type: "json" };
import { gradeResponse, gradeSavedResponse, ResponseError } from "./modules.js";

const formatGrade = ({ correct, distractorIds, error }) =>
  error ?? [correct ? "correct" : "incorrect", ...distractorIds].join(" ");

function createKey(value, tolerance, { distractors = [], is_relative, ...options } = {}) {
  const shape = Array.isArray(value)
    ? [value.length, ...(value[0].length ? [value[0].length] : [])]
    : [];
  const createTarget = (entries) => ({ values: [entries].flat(2), tolerance, is_relative });
  return {
    shape,
    right: createTarget(value),
    distractors: distractors.map(createTarget),
    ...options,
  };
}

function getOutcome(key, response) {
  try {
    return formatGrade(gradeResponse(key, response));
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    return error.code;
  }
}

function assertOutcomes(key, responsesByOutcome) {
  for (const [expected, responses] of Object.entries(responsesByOutcome)) {
    for (const response of responses) assert.equal(getOutcome(key, response), expected, response);
  }
}

test("gradeSavedResponse grades the table of cases", () => {
  for (const { key, responses } of table) {
    for (const [expected, inputs] of Object.entries(responses)) {
      for (const input of inputs) {
        assert.deepEqual([input, formatGrade(gradeSavedResponse(key, input))], [input, expected]);
      }
    }
  }
});

test("gradeResponse asks for a percentage when the unit is %", () => {
  const key = createKey(83.9, 0.1, { unit: "%", distractors: [16.1] });
  assertOutcomes(key, {
    correct: ["83.9", "83.9%", "８３．９％", "83,9 %", "0.839*100", "0.839×100%", "100% - 16.1%"],
    needs_percent: ["0.839", "839/1000", "0.84", "0.8"],
    more_digits: ["8e1", "8e1%"],
    incorrect: ["0.839%", "0.5", "8390%"],
    "incorrect 0": ["16.1%"],
  });
  assert.equal(formatGrade(gradeSavedResponse(key, "0.839")), "incorrect");
});

test("gradeResponse reads % as a hundredth when the key has no unit", () => {
  assertOutcomes(createKey(0.25, 0.001), { correct: ["25%"], incorrect: ["50%"] });
  assertOutcomes(createKey(90, 0.5), { no_percent: ["90%"], incorrect: ["80%"] });
});

test("gradeResponse names a raised decimal point, and still reads · as a product", () => {
  assertOutcomes(createKey(83.9, 0.1), { decimal_point: ["83·9"], incorrect: ["83·2"] });
  assertOutcomes(createKey([1.5, 2.5], 0), { decimal_point: ["1·5, 2·5"] });
  assertOutcomes(createKey(6, 0), { correct: ["2·3"] });
});

test("gradeResponse accepts ± only if the key accepts either sign", () => {
  assertOutcomes(createKey([0.894, 0.447], 0.01, { up_to_sign: true }), { correct: ["±(2,1)/√5"] });
  assertOutcomes(createKey([2, 1], 0, { up_to_scale: true }), { correct: ["±(4, 2)"] });
  assertOutcomes(createKey(0.5, 0), { unreadable: ["±0.5"] });
});

test("gradeResponse accepts only the key's own unit", () => {
  assertOutcomes(createKey(3, 0, { unit: "cm" }), {
    correct: ["3", "3cm", "3 cm "],
    word: ["3 mm", "3 m", "cm"],
  });
});

test("gradeResponse asks for more digits when a correct value is rounded too far", () => {
  assertOutcomes(createKey(3.08, 0.01), {
    correct: ["3.08", "3.07", "3.084"],
    more_digits: ["3.1", "3,1", "3", "≈3.1", "0.31×10^1"],
    incorrect: ["3.10", "3.0", "3.2", "31/10", "-3.1", "0"],
  });
  assertOutcomes(createKey([0.894, 0.447], 0.01, { up_to_sign: true }), {
    more_digits: ["0.9, 0.4", "-0.89, -0.4"],
    incorrect: ["0.9, 0.5", "0.9, -0.4"],
  });
  assertOutcomes(createKey(3.8, 0.01, { distractors: [4] }), { "incorrect 0": ["4"] });
  assertOutcomes(createKey(0.25, 0), { incorrect: ["0"] });
  assert.equal(formatGrade(gradeSavedResponse(createKey(3.08, 0.01), "3.1")), "incorrect");
});

test("gradeResponse scales a relative tolerance by each entry", () => {
  assertOutcomes(createKey([100, -10, 0], 0.01, { is_relative: true }), {
    correct: ["101, -9.9, 0", "99, -10.1, 1e-16"],
    incorrect: ["101.1, -10, 0", "100, -10.2, 0", "100, -10, 1.1"],
  });
});

test("gradeResponse accepts any non-zero multiple with up_to_scale", () => {
  assertOutcomes(createKey([Math.SQRT1_2, Math.SQRT1_2], 0.01, { up_to_scale: true }), {
    correct: ["(2, 2)", "-1 -1", "1e-9, 1e-9", "(1, 1)/√2", "100, 101"],
    incorrect: ["0, 0", "1, -1", "1, 0", "0.001, 0.009", "2, 1"],
  });
  assertOutcomes(createKey([0.894, 0.447], 0.001, { up_to_scale: true }), {
    more_digits: ["0.9, 0.4"],
    incorrect: ["1, 1"],
  });
  assertOutcomes(
    createKey(
      [
        [1, 1],
        [0, 2],
      ],
      0,
      { up_to_scale: true },
    ),
    {
      correct: ["3 -1; 0 -2"],
      incorrect: ["3 0; 0 0", "1 1; 1 2"],
    },
  );
});

test("up_to_scale accepts a response exactly if it is parallel to the key", async () => {
  const vector = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 2, maxLength: 2 });
  const property = fc.property(vector, vector, ([a, b], [c, d]) => {
    fc.pre(a !== 0 || b !== 0);
    const key = createKey([a, b], 0, { up_to_scale: true });
    const isParallel = a * d === b * c && (c !== 0 || d !== 0);
    assert.equal(gradeResponse(key, `(${c}, ${d})/7`).correct, isParallel);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

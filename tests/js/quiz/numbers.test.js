import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import typedResponses from "../../fixtures/typed-responses.json" with { type: "json" };
import { MAX_BRACKET_DEPTH, MAX_RESPONSE_LENGTH, parseNumbers, ResponseError } from "./modules.js";

const tex = String.raw;
const readValues = (...input) => parseNumbers(...input).entries.map(({ value }) => value);

function assertReading(response, shape, expected, isSaved = false) {
  let actual;
  assert.doesNotThrow(() => {
    actual = readValues(response, shape, isSaved);
  }, response);
  const isClose = (value, i) =>
    Math.abs(value - actual[i]) <= 1e-9 * Math.max(1e-3, Math.abs(value));
  assert.ok(actual.length === expected.length && expected.every(isClose), `${response}: ${actual}`);
}

test("parseNumbers reads factors before vectors, pasted symbols and spaces in numbers", () => {
  for (const { response, shape, expected } of typedResponses)
    assertReading(response, shape, expected);
});

test("parseNumbers reads arithmetic, names and pasted numbers", () => {
  const cases = [
    [3.08, "≈3.08", "~ 3.08", "5*0.36+2*0.64", "5(0.36) + 2(0.64)", "λ₁ = 3.08", "약 3.08"],
    [5, "k=5", tex`$\lambda_{1} \approx 5$`, "T^2 = 5", "√(3²+4²)", "[1] 5", "tensor(5.)", "５"],
    [-4, "-2^2", "-2**2", "ㅡ4", "1 - 5", "1-5", "−（２＋２）", tex`\sqrt[3]{-64}`, "2 x -2"],
    [0.5, tex`\frac{1}{2}`, tex`\tfrac12`, "0{,}5", "2^-1", tex`2^{-1}`, tex`50\%`, "1⁄2"],
    [-1.5, "-1 1/2", "-1½", "-1 ½", tex`-\left(1 + \frac{1}{2}\right)`, tex`-3 \div 2`],
    [1234567.5, "1,234,567.5", "1\u202f234\u202f567,5", tex`1\,234\,567.5`],
    [3.08, "5x0.36+2x0.64", "3.08.", "$3.08$.", "C_{1,2} = 3.08", "5 (0.36) + 2 (0.64)"],
    [1000 / 3, "1 000/3"],
    [2 * Math.PI, "2π", "2*np.pi", tex`2\pi`],
  ];
  for (const [expected, ...responses] of cases) {
    for (const response of responses) assertReading(response, [], [expected]);
  }
});

test("parseNumbers reads vectors", () => {
  const responses = [
    ...[
      "<0.6, -0.8>",
      "⟨0.6, −0.8⟩",
      "{0.6, -0.8}",
      "c(0.6, -0.8)",
      "[1]  0.6 -0.8",
      "[ 0.6 -0.8]",
    ],
    ...[
      "array([ 0.6, -0.8], dtype=float32)",
      "[np.float64(0.6), np.float64(-0.8)]",
      "v = (3, -4)'/5",
    ],
    ...[
      "1/5 [3 -4]",
      "0,2*(3; -4)",
      "-(1/5)(-3, 4)",
      "(1, 0) - 0.4*(1, 2)",
      "（０．６，－０．８）",
    ],
    ...["(0.6, -0.8)T", "(0.6, -0.8).", "(x, y) = (0.6, -0.8)", "0.2 (3,-4)"],
    ...["(1 - 0.4, -0.8)", "[1-.4 -.8]", "(60%, -80%)", "[[ 0.6]\n [-0.8]]", "1/√25(3,-4)"],
    tex`\frac{1}{\sqrt{25}} \begin{pmatrix} 3 \\ -4 \end{pmatrix}`,
    tex`\left(\frac{3}{5},\ -\frac{4}{5}\right)^{\mathsf T}`,
  ];
  for (const response of responses) assertReading(response, [2], [0.6, -0.8]);
});

test("parseNumbers reads matrices", () => {
  const responses = [
    ...["[[4. 1.]\n [3. 2.]]", "array([[4, 1],\n  [3, 2]])", "Matrix([[4, 1], [3, 2]])", "4 1 3 2"],
    ...[
      "     [,1] [,2]\n[1,]    4    1\n[2,]    3    2",
      "(4, 1)(3, 2)",
      "[4 1] [3 2]",
      "[4 3; 1 2]^T",
    ],
    ...["1/2 [8 2; 6 4]", "[[8, 2], [6, 4]]/2", "diag(4, 2) + [0 1; 3 0]", "[(4, 3)ᵀ, (1, 2)ᵀ]"],
    tex`\begin{bmatrix} 4 & 1 \\ 3 & 2 \\ \end{bmatrix}`,
    tex`\left[\begin{array}{cc}4&1\\3&2\end{array}\right]`,
  ];
  for (const response of responses) assertReading(response, [2, 2], [4, 1, 3, 2]);
});

test("parseNumbers names the cause of an error and the text that has it", () => {
  const cases = [
    ["3 1,250", [2], "ambiguous", "1,250"],
    ["1/2√4", [], "brackets", "1/2√4"],
    ["1/2(3)", [], "grouping", "1/2(3)"],
    ["2^3^2", [], "grouping", "2^3^2"],
    ["200/3%", [], "grouping", "200/3%"],
    ["1 + 0·5", [], "grouping", "0·5"],
    ["0.1(6)", [], "grouping", "0.1(6)"],
    [tex`2\frac{1}{2}`, [], "grouping", tex`2\frac{1}{2}`],
    ["(4, 1), (1, 2)/2", [2, 2], "grouping", "(4, 1), (1, 2)/2"],
    ["0.84 (84%)", [], "grouping", "0.84 (84%)"],
    ["x = 0.5 (1/2)", [], "grouping", "0.5 (1/2)"],
    ["(2,1) 0.5", [2], "grouping", "(2,1)"],
    ["(1,2), (3,4)", [2], "grouping", "(1,2)"],
    ["-(4, 1), (1, 2)", [2, 2], "grouping", "-(4, 1), (1, 2)"],
    ["diag(1, 2, 3)", [2, 2], "shape"],
    ["50+10%", [], "mixed_percent", "50+10%"],
    ["1 2", [], "space", "1 2"],
    ["9 -4", [], "space", "9 -4"],
    ["\u200b３ cm", [], "word", "cm"],
    ["5개", [], "word", "개"],
    ["sqr(2)", [], "word", "sqr"],
    ["matrix(c(4,1,3,2), 2)", [2, 2], "word", "matrix"],
    ["(1 + (2 * 3)", [], "unmatched", "("],
    ["(1, 2]", [2], "unmatched", "]"],
    ["2 +", [], "unfinished", "+"],
    ["3.08±0.01", [], "unreadable", "±"],
    ["2/3 = 0.67", [], "unreadable", "="],
    ["1 + 2/0", [], "zero_division", "2/0"],
    ["1 + √(-1)", [], "not_real", "√(-1)"],
    ["9^999", [], "too_large", "9^999"],
    ["(1, 2) + 3", [2], "operation", "(1, 2) + 3"],
    ["[[1, 2], [3]]", [2, 2], "ragged", "[1, 2], [3]"],
    ["(2,1)", [], "shape"],
    ["(1/√5)(2,1)", [], "shape"],
    ["1,5,2", [2], "shape"],
    ["1".repeat(MAX_RESPONSE_LENGTH + 1), [], "too_long"],
    ["(".repeat(MAX_BRACKET_DEPTH + 1), [], "too_deep"],
  ];
  for (const [response, shape, code, token] of cases) {
    assert.throws(
      () => parseNumbers(response, shape),
      (error) => {
        assert.deepEqual([response, error.code, error.token], [response, code, token]);
        return true;
      },
    );
  }
});

test("parseNumbers refuses notation that is not a single value", () => {
  const responses = [
    "3.08+-0.01",
    "k<5",
    "k>=5",
    "k+1=6",
    "1.2.3",
    "5%2",
    "int(3.7)",
    tex`\sqrt25`,
    "√2π",
    "³√8",
  ];
  for (const response of responses)
    assert.throws(() => parseNumbers(response, []), ResponseError, response);
});

test("parseNumbers reads ± only before a whole value, and only with allowsPlusMinus", () => {
  for (const response of ["±(3, 4)/5", tex`v = \pm(0.6, 0.8)`, "+/- 1/5 [3 4]"]) {
    const values = readValues(response, [2], false, true).map((value) => value.toFixed(9));
    assert.deepEqual(values.map(Number), [0.6, 0.8], response);
    assert.throws(() => parseNumbers(response, [2]), ResponseError, response);
  }
  for (const response of ["±1, 2", "±(1, 2) + (3, 4)", "(±1, ±2)"]) {
    assert.throws(() => parseNumbers(response, [2], false, true), ResponseError, response);
  }
});

test("parseNumbers gives a saved response the value that it had in version 1", () => {
  const cases = [
    ["1/2√4", [], [0.25]],
    ["2*(0,5)", [], [1]],
    ["3,/4", [], [0.75]],
    ["(0.6, 0.8", [2], [0.6, 0.8]],
    ["0.6 - 0.8", [2], [0.6, -0.8]],
    ["(2)(3)", [2], [2, 3]],
    ["(3,4)/2,5", [2], [1.2, 1.6]],
    ["1; 2,, 3", [3], [1, 2, 3]],
    ["(4, 1), (1, 2)/2", [2, 2], [2, 0.5, 0.5, 1]],
  ];
  for (const [response, shape, expected] of cases) {
    assertReading(response, shape, expected, true);
    assert.throws(() => parseNumbers(response, shape), ResponseError, response);
  }
});

// Each arbitrary below generates {text, value}, with `value` computed independently of the parser.

const toFullWidth = (text) =>
  text.replace(/[!-~]/g, (character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0));
const toSuperscript = (number) =>
  String(number).replace(/./g, (digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]));
const pasted = fc.constantFrom(
  (text) => text,
  (text) => `\u200b ${text.replaceAll("-", "−").replaceAll(" ", "\u00a0")}\n`,
  (text) => `x = ${text}`,
  toFullWidth,
);

const literal = fc
  .tuple(fc.integer({ min: 1, max: 9999 }), fc.integer({ min: -3, max: 3 }))
  .chain(([digits, exponent]) => {
    const value = Number(`${digits}e${exponent}`);
    const texts = [`${value}`, `${digits}E${exponent}`, `np.float64(${value})`];
    texts.push(
      `(${digits}×10${toSuperscript(exponent)})`,
      tex`{${digits} \times 10^{${exponent}}}`,
    );
    return fc.constantFrom(...texts.map((text) => ({ text, value })));
  });

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof({ maxDepth: 3 }, literal, tie("operation")),
  operation: fc
    .tuple(tie("expression"), tie("expression"))
    .chain(([a, b]) =>
      fc.constantFrom(
        { text: `(${a.text} + ${b.text})`, value: a.value + b.value },
        { text: `(${a.text}+${b.text}*2)`, value: a.value + b.value * 2 },
        { text: `(2*${a.text} - ${a.text}/2)`, value: 1.5 * a.value },
        { text: `(${a.text} · ${b.text})`, value: a.value * b.value },
        { text: `((${a.text})(${b.text}))`, value: a.value * b.value },
        { text: `(${a.text}÷${b.text})`, value: a.value / b.value },
        { text: tex`\frac{${a.text}}{${b.text}}`, value: a.value / b.value },
        { text: `sqrt(${a.text})`, value: Math.sqrt(a.value) },
        { text: tex`\sqrt{${a.text}}`, value: Math.sqrt(a.value) },
        { text: `(${a.text}**2)`, value: a.value ** 2 },
      ),
    ),
}));
const signedExpression = fc
  .tuple(expression, fc.boolean())
  .map(([{ text, value }, isNegative]) =>
    isNegative ? { text: `-${text}`, value: -value } : { text, value },
  );

test("a number in any supported notation reads back as itself", async () => {
  const property = fc.property(signedExpression, pasted, ({ text, value }, paste) => {
    fc.pre(text.length < MAX_RESPONSE_LENGTH - 10);
    assertReading(paste(text), [], [value]);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a vector or matrix in any supported notation reads back as itself", async () => {
  const joinRows = (rows, inner, outer) => rows.map((row) => row.join(inner)).join(outer);
  const layout = fc.constantFrom(
    (rows) => `[[${joinRows(rows, ", ", "], [")}]]`,
    (rows) => `array([[${joinRows(rows, ",", "],\n [")}]])`,
    (rows) => `[[${joinRows(rows, " ", "]\n [")}]]`,
    (rows) => `(${joinRows(rows, " ", "; ")})`,
    (rows) => tex`\begin{pmatrix} ${joinRows(rows, " & ", tex` \\ `)} \end{pmatrix}`,
  );
  const factor = fc.constantFrom(
    ["", "", 1],
    ["(1/√4)", "", 0.5],
    ["1/2 ", "", 0.5],
    ["-3*", "/2", -1.5],
  );
  const shape = fc.constantFrom([2], [3], [2, 2], [2, 3], [3, 1]);
  const entries = fc.array(signedExpression, { minLength: 6, maxLength: 6 });
  const property = fc.property(
    shape,
    entries,
    layout,
    factor,
    pasted,
    (shape, all, format, factor, paste) => {
      const [rowCount, columnCount] = shape.length === 2 ? shape : [1, shape[0]];
      const cells = all.slice(0, rowCount * columnCount);
      const rows = Object.values(
        Object.groupBy(
          cells.map(({ text }) => text),
          (_, i) => Math.floor(i / columnCount),
        ),
      );
      const [prefix, suffix, scale] = factor;
      const text = paste(prefix + format(rows) + suffix);
      fc.pre(text.length <= MAX_RESPONSE_LENGTH);
      assertReading(
        text,
        shape,
        cells.map(({ value }) => value * scale),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any double reads back exactly", async () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    assert.equal(readValues(String(value), [])[0], value + 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

function readOrRefuse(...input) {
  try {
    return readValues(...input);
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    return undefined;
  }
}

const createText = (tokens) =>
  fc
    .array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 9 })
    .map((parts) => parts.join(""));

test("random arithmetic is refused or has the value that JavaScript gives it", async () => {
  let comparedCount = 0;
  const property = fc.property(createText([..."12357123.+-*/()", "**", " + ", "e"]), (text) => {
    const actual = readOrRefuse(text, []);
    let expected;
    try {
      expected = new Function(`return ${text}`)();
    } catch {
      return; // notation that JavaScript lacks, such as 2(3)
    }
    if (!actual) return;
    comparedCount++;
    assert.equal(actual[0] + 0, expected + 0, text);
  });
  await fc.assert(property, { seed: 1, numRuns: 4000 });
  assert.ok(comparedCount > 500);
});

test("random text is refused or read as finite numbers that do not change once it is saved", async () => {
  const tokens = [
    ..."012345123  ,,.;/-+*^%√()[]½²",
    "250",
    ", ",
    ")(",
    "^T",
    tex`\frac`,
    "{2}",
    "😀",
  ];
  const shape = fc.constantFrom([], [2], [2, 2]);
  const property = fc.property(createText(tokens), shape, (text, shape) => {
    const [values, savedValues] = [readOrRefuse(text, shape), readOrRefuse(text, shape, true)];
    if (!values) return;
    assert.ok(values.every(Number.isFinite));
    assert.deepEqual(savedValues, values);
  });
  await fc.assert(property, { seed: 1, numRuns: 4000 });
});

test("parseNumbers terminates on unclosed brackets at the depth limit", () => {
  for (const unit of ["(", "1 + (", "1 (", "1, (", "√(", "2^(", "1 -[", "1*(", tex`\frac{`, "c("]) {
    const response = unit.repeat(MAX_BRACKET_DEPTH);
    assert.throws(() => parseNumbers(response, [2]), { code: "unmatched" }, response);
    readOrRefuse(response, [2], true);
  }
});

// Evaluate a syntax tree of response.peggy.
//
// A value is {rows, isPercentage}, and a number has one row of one entry. An entry is
// {value, step}: `step` is the unit of the last typed digit, or 0 for a computed number.

import { ResponseError } from "./errors.js";

// "0.84 (84%)" states one number twice, and "1 (1/2)" may be a mixed number.
const RESTATED_NUMBER = /^(?:[^=≈]*[=≈])? *-?[\d.,%]+ +\(-?[\d.,/%]+\) *$/;
const BRACKETED_PAIR = /^[([{<] *-?\d+,\d+ *[)\]}>]$/;

const createError = (code, { start, end }) => new ResponseError(code, { start, end });
const createScalar = (value, isPercentage) => ({ rows: [[{ value, step: 0 }]], isPercentage });
const isRow = ({ rows }) => rows.length === 1;
const isColumn = ({ rows }) => rows[0].length === 1;
export const isScalar = (value) => isRow(value) && isColumn(value);
const transposeRows = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
const mapEntries = (value, transform) => ({
  ...value,
  rows: value.rows.map((row, i) => row.map((entry, j) => transform(entry, i, j))),
});

function getNumber(value, node) {
  if (!isScalar(value)) throw createError("operation", node);
  return value.rows[0][0].value;
}

/**
 * Return {value, ambiguity} for `tree`, which was parsed from `text`. `ambiguity` is the
 * ResponseError for the first notation that has two readings, if there is one. `shape` is the
 * expected one, and bounds the size of a diagonal matrix.
 */
export function evaluateTree(tree, text, shape) {
  const evaluator = new Evaluator(text, Math.max(1, ...shape));
  return { value: evaluator.evaluateNode(tree), ambiguity: evaluator.ambiguity };
}

class Evaluator {
  ambiguity;
  #text;
  #maxDimension;

  constructor(text, maxDimension) {
    this.#maxDimension = maxDimension;
    this.#text = text;
  }

  evaluateNode(node) {
    const result = this.#dispatchNode(node);
    for (const row of result.rows) {
      for (const { value } of row) {
        if (Number.isNaN(value)) throw createError("not_real", node);
        if (!Number.isFinite(value)) throw createError("too_large", node);
      }
    }
    return result;
  }

  #dispatchNode(node) {
    const operand = node.operand && this.evaluateNode(node.operand);
    switch (node.type) {
      case "number":
        if (node.isAmbiguous) this.ambiguity = createError("ambiguous", node);
        return { rows: [[{ value: node.value, step: node.step }]], isPercentage: false };
      case "group":
        return this.evaluateNode(node.content);
      case "negation":
        return mapEntries(operand, ({ value, step }) => ({ value: -value, step }));
      case "percentage":
        if (operand.isPercentage) throw createError("mixed_percent", node);
        return {
          ...mapEntries(operand, ({ value, step }) => ({ value: value / 100, step: step / 100 })),
          isPercentage: true,
        };
      case "transposition":
        return { ...operand, rows: transposeRows(operand.rows) };
      case "diagonal":
        return createDiagonalMatrix(operand, node, this.#maxDimension);
      case "root":
        return createScalar(
          computeRoot(getNumber(operand, node), node.index),
          operand.isPercentage,
        );
      case "power":
        return this.#evaluatePower(operand, node);
      case "fraction":
        return divideValues(
          this.evaluateNode(node.numerator),
          this.evaluateNode(node.denominator),
          node,
        );
      case "product":
        return this.#evaluateProduct(node);
      case "sum":
        return this.#evaluateSum(node);
      default:
        return this.#evaluateList(node);
    }
  }

  #reportAmbiguity(code, node) {
    this.ambiguity ??= createError(code, node);
  }

  #evaluatePower(base, node) {
    // Calculators differ on whether 2^3^2 is 64 or 512.
    if (node.operand.type === "power") this.#reportAmbiguity("grouping", node);
    const exponent = getNumber(this.evaluateNode(node.exponent), node);
    const number = getNumber(base, node);
    if (number === 0 && exponent < 0) throw createError("zero_division", node);
    return createScalar(number ** exponent, base.isPercentage);
  }

  #evaluateSum(node) {
    return node.tail.reduce((left, { operator, operand }) => {
      const right = this.evaluateNode(operand);
      if (left.rows.length !== right.rows.length || left.rows[0].length !== right.rows[0].length) {
        throw createError("operation", node);
      }
      // On a calculator, 50 + 10% is 55.
      if (left.isPercentage !== right.isPercentage) this.#reportAmbiguity("mixed_percent", node);
      const sign = operator === "-" ? -1 : 1;
      return mapEntries(left, ({ value }, i, j) => ({
        value: value + sign * right.rows[i][j].value,
        step: 0,
      }));
    }, this.evaluateNode(node.head));
  }

  #evaluateProduct(node) {
    const factors = [{ operator: "", operand: node.head }, ...node.tail].map((factor) => ({
      operator: factor.operator,
      operand: factor.operand,
      value: this.evaluateNode(factor.operand),
    }));
    const isAdjacentRow = ({ operator, value }) => !operator && isRow(value) && !isScalar(value);
    if (factors.every(isAdjacentRow)) {
      return this.#stackValues([factors.map(({ value }) => value)], node); // "(4, 1)(1, 2)"
    }
    const isScalarProduct = factors.every(({ operator, value }) => !operator && isScalar(value));
    if (isScalarProduct && RESTATED_NUMBER.test(this.#text)) {
      this.#reportAmbiguity("grouping", node);
    }
    let result = factors[0].value;
    let isInDivisor = false;
    for (let index = 1; index < factors.length; index++) {
      const { operator, operand, value } = factors[index];
      const previous = factors[index - 1].operand;
      if (isScalar(value) && this.#resemblesOneNumber(previous, operator, operand)) {
        this.#reportAmbiguity("grouping", { start: previous.start, end: operand.end });
      }
      // A number that directly follows a divisor may belong to it, as in 1/2√3. A vector cannot.
      isInDivisor = operator === "/" || (isInDivisor && !operator && isScalar(value));
      if (isInDivisor && !operator) {
        this.#reportAmbiguity(operand.type === "root" ? "brackets" : "grouping", node);
      }
      // 200/3% may mean (200/3)%.
      if (isInDivisor && operand.type === "percentage" && !result.isPercentage) {
        this.#reportAmbiguity("grouping", node);
      }
      result = isInDivisor
        ? divideValues(result, value, node)
        : multiplyValues(result, value, node, isPowerOfTen(operand));
    }
    return result;
  }

  /** Detect the decimal 0·5, the recurring decimal 0.1(6) and the mixed number 2\frac{1}{2}. */
  #resemblesOneNumber(left, operator, right) {
    if (left.type !== "number") return false;
    const text = this.#text.slice(left.start, right.end);
    if (operator === "·") return /^(?:0·\d|\d+·0\d)/.test(text);
    return !operator && /^(?:\d*[.,]\d*\(\d+\)|\d+ *\\[dt]?frac[\d{} ]+)$/.test(text);
  }

  #evaluateList(node) {
    if (isRow(node) && isColumn(node)) return this.evaluateNode(node.rows[0][0]);
    const values = node.rows.map((row) => row.map((item) => this.evaluateNode(item)));
    const items = node.rows.flat();
    // In "(2,1) 3" the bracket may be a vector, and not the entry 2.1.
    const pair = values.flat().every(isScalar)
      ? items.find(({ start, end }) => BRACKETED_PAIR.test(this.#text.slice(start, end)))
      : undefined;
    if (pair) this.#reportAmbiguity("grouping", pair);
    // In "(4, 1), (1, 2)/2" the factor may apply to one row or to both.
    const isBracketed = /[([{<]/.test(this.#text.slice(0, node.start));
    if (!isBracketed && !isScalar(values[0][0]) && items.some(({ type }) => type === "product")) {
      throw createError("grouping", node);
    }
    if (!isBracketed && !isScalar(values[0][0]) && items[0].type === "negation") {
      this.#reportAmbiguity("grouping", node);
    }
    return this.#stackValues(values, node);
  }

  /** Build a vector or a matrix from `lines`, each an array of numbers, of rows or of columns. */
  #stackValues(lines, node) {
    const rows = lines.flatMap((values) => {
      if (values.length === 1) return values[0].rows;
      if (values.every(isScalar)) return [values.map((value) => value.rows[0][0])];
      if (values.some(isScalar)) throw createError("ragged", node);
      if (values.every(isRow)) return values.map((value) => value.rows[0]);
      if (!values.every(isColumn)) throw createError("ragged", node);
      return transposeRows(
        validateRows(
          values.map((value) => value.rows.flat()),
          node,
        ),
      );
    });
    const values = lines.flat();
    const isPercentage = values.some((value) => value.isPercentage);
    const isPlain = (value) => !value.isPercentage && value.rows.flat().some((e) => e.value !== 0);
    if (isPercentage && values.some(isPlain)) this.#reportAmbiguity("mixed_percent", node);
    return { rows: validateRows(rows, node), isPercentage };
  }
}

function validateRows(rows, node) {
  if (!rows.length || rows.some((row) => row.length !== rows[0].length)) {
    throw createError("ragged", node);
  }
  return rows;
}

const isPowerOfTen = (node) => node.type === "power" && node.operand.value === 10;

function computeRoot(radicand, index) {
  if (index === 2) return Math.sqrt(radicand);
  if (index === 0) return Number.NaN;
  return index % 2 && radicand < 0 ? -((-radicand) ** (1 / index)) : radicand ** (1 / index);
}

function createDiagonalMatrix(vector, node, maxDimension) {
  if (!isRow(vector) && !isColumn(vector)) throw createError("operation", node);
  const entries = vector.rows.flat();
  if (entries.length > maxDimension) throw new ResponseError("shape");
  const rows = entries.map((entry, i) =>
    entries.map((_, j) => (i === j ? entry : { value: 0, step: 0 })),
  );
  return { ...vector, rows };
}

/** With `keepsStep`, `right` only moves the decimal point of `left`, as in 1.2×10³. */
function multiplyValues(left, right, node, keepsStep) {
  const [array, scalar] = isScalar(right) ? [left, right] : [right, left];
  const factor = getNumber(scalar, node);
  return {
    ...mapEntries(array, ({ value, step }) => ({
      value: value * factor,
      step: keepsStep ? step * factor : 0,
    })),
    isPercentage: left.isPercentage || right.isPercentage,
  };
}

function divideValues(dividend, divisor, node) {
  const number = getNumber(divisor, node);
  if (number === 0) throw createError("zero_division", node);
  return {
    ...mapEntries(dividend, ({ value }) => ({ value: value / number, step: 0 })),
    isPercentage: dividend.isPercentage || divisor.isPercentage,
  };
}

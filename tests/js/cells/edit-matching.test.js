import assert from "node:assert/strict";
import { test } from "node:test";
import { findSimilarCell } from "../../../static/js/cells/edit-matching.js";

const CELLS = [
  ["empty", ""],
  ["mean", "import numpy as np\nX = np.ones((4, 2))\nprint(X.mean(axis=0))"],
  ["svd", "import numpy as np\nU, s, Vt = np.linalg.svd(X)\nprint(s)"],
];

test("findSimilarCell returns the most similar cell", () => {
  const edit = "import numpy as np\nU, s, Vt = np.linalg.svd(2 * X)\nprint(s**2)  # 특이값";
  assert.equal(findSimilarCell(edit, CELLS), "svd");
});

test("findSimilarCell returns undefined when no cell is similar", () => {
  assert.equal(findSimilarCell("for i in range(3): print(i)", CELLS), undefined);
  assert.equal(findSimilarCell(" ", CELLS), undefined);
});

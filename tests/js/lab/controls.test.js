import assert from "node:assert/strict";
import { test } from "node:test";
import { createControls } from "../../../static/js/lab/controls.js";

function createUsedControls() {
  const controls = createControls({ standardize: true });
  controls.setValues({ standardize: false, log: true, k: "3", "selected-row": 7 });
  controls.addImportChanges("main", { sheet: "B" });
  controls.addImportChanges("monitored", { "row-4": false });
  return controls;
}

test("a new main file retains only the user's preferences", () => {
  const controls = createUsedControls();
  controls.resetFile("main");
  assert.deepEqual(controls.toJSON(), { standardize: false, changes: [], "new-changes": [] });
});

test("a new monitored file retains the model's choices", () => {
  const controls = createUsedControls();
  controls.resetFile("monitored");
  assert.deepEqual(controls.toJSON(), {
    standardize: false,
    log: true,
    k: "3",
    changes: [{ sheet: "B" }],
    "new-changes": [],
  });
});

// PCA of a benchmark table as a notebook would compute it, with no import report and no plots.

import { loadPyodide } from "./pyodide.mjs";

const wheelName = new URLSearchParams(location.search).get("wheel");
const pyodide = await loadPyodide({ packages: [new URL(wheelName, location).href] });
pyodide.runPython("import numpy as np");

addEventListener("message", async ({ data: file }) => {
  pyodide.FS.writeFile("table.csv", new Uint8Array(await file.arrayBuffer()));
  const largestSingularValue = pyodide.runPython(`
column_count = open("table.csv").readline().count(",") + 1
X = np.loadtxt("table.csv", delimiter=",", skiprows=1, usecols=range(2, column_count))
Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
float(np.linalg.svd(Z, full_matrices=False).S[0])`);
  postMessage(largestSingularValue);
});
postMessage("ready");

// Runs a Python script in Pyodide. The job file is copied to /tmp/job in Pyodide's file system,
// where the script replaces it with the result, and is then copied back.

const { readFileSync, writeFileSync } = require("node:fs");
const { loadPyodide } = require("pyodide");

const [scriptPath, jobPath] = process.argv.slice(2);
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" };

loadPyodide({ env })
  .then((pyodide) => {
    pyodide.FS.writeFile("/tmp/job", readFileSync(jobPath));
    pyodide.runPython(readFileSync(scriptPath, "utf-8"));
    writeFileSync(jobPath, pyodide.FS.readFile("/tmp/job"));
  })
  .catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });

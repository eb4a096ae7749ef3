// Prints a bundle for Node of the module in the first argument. Its bare imports are resolved in
// the directory in the second argument.

const esbuild = require("esbuild");
const { grammarPlugin } = require("../../toolchain/grammar.cjs");

const [entry, moduleDirectory] = process.argv.slice(2);

esbuild
  .build({
    entryPoints: [entry],
    alias: { quiz: "./quiz", progress: "./progress" },
    absWorkingDir: moduleDirectory,
    platform: "node",
    bundle: true,
    write: false,
    plugins: [grammarPlugin],
  })
  .then(({ outputFiles }) => process.stdout.write(outputFiles[0].text));

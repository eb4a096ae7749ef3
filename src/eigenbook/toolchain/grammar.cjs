// Compiles a Peggy grammar, so that no generated parser is committed and no page calls eval.

const { readFile } = require("node:fs/promises");

/**
 * Return the source of an ES module that exports `parse` and `SyntaxError`. Parsing can begin at
 * each rule whose name is followed by the comment "start rule"; the first is the default.
 */
exports.compileGrammar = (grammar, path) =>
  require("peggy").generate(grammar, {
    output: "source",
    format: "es",
    grammarSource: path,
    allowedStartRules: [...grammar.matchAll(/^(\w+) \/\/ start rule$/gm)].map((match) => match[1]),
  });

/** An esbuild plugin that lets a script import a `.peggy` file. */
exports.grammarPlugin = {
  name: "peggy",
  setup: (build) =>
    build.onLoad({ filter: /\.peggy$/ }, async ({ path }) => ({
      contents: exports.compileGrammar(await readFile(path, "utf8"), path),
    })),
};

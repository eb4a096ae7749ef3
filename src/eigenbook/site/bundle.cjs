// Bundles the scripts and styles under the directory in the first argument. Prints JSON:
// {outputs: {file name: text}, packages: [npm names], errors: [{file, line, text}]}.

const { readdirSync } = require("node:fs");
const esbuild = require("esbuild");
const { grammarPlugin } = require("../toolchain/grammar.cjs");

const directory = process.argv[2];
// A file whose name starts with "_" is private: it is bundled only if another imports it.
const listFiles = (subdirectory) =>
  readdirSync(`${directory}/${subdirectory}`)
    .filter((name) => !name.startsWith("_"))
    .sort();
const result = { outputs: {}, packages: [], errors: [] };

// No selector means "the system is dark or the reader chose dark", and light-dark() is newer than
// the target. So each rule for the first is duplicated for the second. This is its minified form.
const SYSTEM_DARK =
  /@media screen and \(prefers-color-scheme: ?dark\)\{:root:not\(\[data-theme=light\]\)(\{[^{}]*\})\}/g;
const addChosenDarkRules = (css) =>
  css.replace(SYSTEM_DARK, "$&@media screen{:root[data-theme=dark]$1}");

async function buildBundle(name, options, postprocess = (text) => text) {
  try {
    const { outputFiles, metafile } = await esbuild.build({
      absWorkingDir: directory,
      nodePaths: [process.env.NODE_PATH],
      target: ["chrome111", "firefox115", "safari16.4"],
      bundle: true,
      minify: true,
      legalComments: "none",
      metafile: true,
      write: false,
      logLevel: "silent",
      plugins: [grammarPlugin],
      ...options,
    });
    result.outputs[name] = postprocess(outputFiles[0].text);
    for (const input of Object.keys(metafile.inputs)) {
      const match = input.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/);
      if (match) result.packages.push(match[1]);
    }
  } catch (error) {
    if (!error.errors) throw error;
    for (const { location, text } of error.errors) {
      result.errors.push({ file: location?.file ?? name, line: location?.line ?? 0, text });
    }
  }
}

const createEntry = (lines, loader) => ({
  contents: lines.join("\n"),
  loader,
  resolveDir: directory,
});
const features = listFiles("js/features").filter((name) => name.endsWith(".js"));
const main = [
  'import { start } from "./js/main.js";',
  ...features.map(
    (name, n) => `import { mount as m${n} } from ${JSON.stringify(`./js/features/${name}`)};`,
  ),
  `start([${features.map((_, n) => `m${n}`)}]);`,
];
const styles = listFiles("css")
  .filter((name) => name.endsWith(".css"))
  .map((name) => `@import ${JSON.stringify(`./css/${name}`)};`);
const keepUrls = {
  name: "keep-urls",
  setup: (build) =>
    build.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "url-token" ? { path: path.replace(/^\.\.\//, ""), external: true } : undefined,
    ),
};

Promise.all([
  buildBundle("main.js", { stdin: createEntry(main, "js"), format: "iife" }),
  buildBundle(
    "style.css",
    { stdin: createEntry(styles, "css"), plugins: [keepUrls] },
    addChosenDarkRules,
  ),
  ...listFiles("js/entries")
    .filter((name) => name.endsWith(".js"))
    .map((name) =>
      buildBundle(name, {
        entryPoints: [`js/entries/${name}`],
        format: name.endsWith("-worker.js") ? "esm" : "iife",
      }),
    ),
]).then(() => process.stdout.write(JSON.stringify(result)));

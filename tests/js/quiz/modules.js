// The quiz modules, imported through a hook that compiles their grammar as the bundler does.

import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { compileGrammar } from "../../../src/eigenbook/toolchain/grammar.cjs";

registerHooks({
  load(url, context, loadNext) {
    if (!url.endsWith(".peggy")) return loadNext(url, context);
    const source = compileGrammar(readFileSync(new URL(url), "utf8"), url);
    return { format: "module", source, shortCircuit: true };
  },
});

export const { ResponseError } = await import("../../../static/js/quiz/errors.js");
export const { parseNumbers, MAX_BRACKET_DEPTH, MAX_RESPONSE_LENGTH } = await import(
  "../../../static/js/quiz/numbers.js"
);
export const { gradeResponse, gradeSavedResponse } = await import(
  "../../../static/js/quiz/grade.js"
);

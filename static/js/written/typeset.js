// Typesets a formula that a student typed, in bounded time and with no links, images or styles.

const MAX_FORMULA_LENGTH = 2000;
const MAX_EXPANSION_COUNT = 1000;
// A macro can repeat its argument, so the work grows with the length times the expansion count.
const MAX_EXPANDED_LENGTH = 400_000;
const MAX_SIZE_EM = 20;
// A recursive definition doubles its argument at each expansion, and KaTeX allocates every column
// of `alignat`. `maxExpand` bounds neither.
const UNBOUNDED_COMMAND =
  /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])|\\begin\s*\{align(?:ed)?at\*?\}(?!\s*\{\d\d?\})/;

/** Return `{html}`, or `{error, values}` where `error` is a key of `written.formula_errors`. */
export function typesetFormula(katex, { tex, isDisplay }, macros) {
  if (tex.length > MAX_FORMULA_LENGTH) {
    return { error: "too_long", values: { limit: MAX_FORMULA_LENGTH } };
  }
  const [command] = tex.match(UNBOUNDED_COMMAND) ?? [];
  if (command) return { error: "unsupported", values: { command } };
  try {
    const html = katex.renderToString(tex, {
      displayMode: isDisplay,
      macros: { ...macros }, // KaTeX writes to this object
      maxExpand: Math.min(MAX_EXPANSION_COUNT, Math.floor(MAX_EXPANDED_LENGTH / tex.length)),
      maxSize: MAX_SIZE_EM,
      strict: "ignore",
      trust: (context) => context.command === "\\htmlClass" && /^role-\w+$/.test(context.class),
    });
    return { html };
  } catch (error) {
    return { error: "invalid", values: { reason: error.rawMessage ?? error.message } };
  }
}

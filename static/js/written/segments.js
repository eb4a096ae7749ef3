// Splits a student's answer into text and formulas.

// No alternative can pass another of its own openers, so the time is linear.
const DELIMITED = new RegExp(
  [
    String.raw`\$\$(?<dollars>(?:\\.|[^\\$])+)\$\$`,
    String.raw`\\\[(?<brackets>(?:\\[^[\]]|[^\\])+)\\\]`,
    String.raw`\\\((?<parentheses>(?:\\[^()]|[^\\])+)\\\)`,
    String.raw`\$(?<dollar>(?:\\.|[^\\$])+)\$(?!\d)`, // "$5 or $6" is text
    String.raw`\\[\\$]`,
  ].join("|"),
  "gs",
);

/** Return the segments of `answer`: `{source}` for text, `{source, tex, isDisplay}` for TeX. */
export function splitAnswer(answer) {
  const segments = [];
  let offset = 0;
  function addText(end) {
    if (end > offset) segments.push({ source: answer.slice(offset, end).replaceAll("\\$", "$") });
  }
  for (const { 0: source, index, groups } of answer.matchAll(DELIMITED)) {
    const displayTex = groups.dollars ?? groups.brackets;
    const tex = displayTex ?? groups.parentheses ?? groups.dollar;
    if (tex === undefined) continue;
    addText(index);
    segments.push({ source, tex, isDisplay: displayTex !== undefined });
    offset = index + source.length;
  }
  addText(answer.length);
  return segments;
}

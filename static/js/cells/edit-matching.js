// Finds the cell that an edit belongs to, after the author has changed the cell's code.

const MIN_SIMILARITY = 0.4;

/** Return the set of adjacent pairs of tokens in `code`. */
function collectTokenPairs(code) {
  const tokens = code.match(/[\p{L}\p{N}_]+|\S/gu) ?? [];
  return new Set(tokens.map((token, index) => `${tokens[index - 1] ?? ""} ${token}`));
}

/** Return the Dice coefficient of two sets: 0 if they are disjoint, 1 if they are equal. */
function computeSimilarity(a, b) {
  const sharedCount = [...a].filter((pair) => b.has(pair)).length;
  return sharedCount && (2 * sharedCount) / (a.size + b.size);
}

/** Return the id of the `[id, code]` among `cells` that is most like `editedCode`, if any is. */
export function findSimilarCell(editedCode, cells) {
  const editedPairs = collectTokenPairs(editedCode);
  let best = { id: undefined, similarity: MIN_SIMILARITY };
  for (const [id, code] of cells) {
    const similarity = computeSimilarity(collectTokenPairs(code), editedPairs);
    if (similarity > best.similarity) best = { id, similarity };
  }
  return best.id;
}

// A reproducible order for a question's options.

/** Hash `text` to 32 bits: FNV-1a, then MurmurHash3's finalizer to spread the last characters. */
function hashText(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** Return a permutation of `items` that depends only on the string `seed` and their number. */
export function shuffleItems(items, seed) {
  return items
    .map((item, index) => ({ item, rank: hashText(`${index}/${seed}`) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

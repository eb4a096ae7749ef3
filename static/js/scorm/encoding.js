// The hash and the response encoding that both versions of the suspend data use.

/** The source of a regular expression that matches a result of `encodeResponse`. */
export const RESPONSE_PATTERN = String.raw`(?:[\w.,;/ +*()[\]-]|%[0-9A-F]{4})*`;

const SHORT_HASH_LENGTH = 6;

/** Return the unsigned 32-bit FNV-1a hash of the code points of `text`. */
export function computeHash(text) {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  return hash >>> 0;
}

/** Return the hash of `text` as six base-36 digits. */
export function computeShortHash(text) {
  return (computeHash(text) % 36 ** SHORT_HASH_LENGTH)
    .toString(36)
    .padStart(SHORT_HASH_LENGTH, "0");
}

/** Encode typed text, or an array of option ids, in ASCII that has no separator of the format. */
export function encodeResponse(response) {
  const escapeCodeUnit = (unit) =>
    `%${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  const escapeText = (text) => text.trim().replace(/[^\w.,;/ +()[\]-]/g, escapeCodeUnit);
  if (!Array.isArray(response)) return escapeText(response);
  return response.map((id) => `*${escapeText(id)}`).join("");
}

export function decodeResponse(text) {
  const unescapeText = (escaped) =>
    escaped.replace(/%(\w{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return text.startsWith("*") ? text.split("*").slice(1).map(unescapeText) : unescapeText(text);
}

/** Return {kind, id} for each goal and exercise of the outline `chapters`. */
export function listAchievements(chapters) {
  return chapters.flatMap(({ goals, exercises }) => [
    ...goals.map((id) => ({ kind: "goal", id })),
    ...exercises.map((id) => ({ kind: "exercise", id })),
  ]);
}

// Map the characters of pasted and full-width text to those that response.peggy expects.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
// NFKC is not applied to all text, since it would turn 2² into 22 and 1½ into 11⁄2.
const WIDTH_VARIANT = /[\ufe50-\ufe6b\uff01-\uff5e\u{1d400}-\u{1d7ff}]/u;
const REPLACEMENTS = [
  [/\s/, " "],
  [/[\u2010-\u2015\u2212\u3161]/, "-"], // U+3161 is the Hangul vowel that looks like a dash
  [/[⋅∙•\u318d]/, "·"],
  [/[∗✕⨯]/, "*"],
  [/[÷⁄∕]/, "/"],
  [/[⟨〈\u2329]/, "<"],
  [/[⟩〉\u232a]/, ">"],
  [/[’′]/, "'"],
  [/[∼〜]/, "~"],
  [/、/, ","],
];

function normalizeCharacter(character) {
  if (character >= " " && character <= "~") return character.toLowerCase();
  if (INVISIBLE.test(character)) return "";
  const narrow = WIDTH_VARIANT.test(character) ? character.normalize("NFKC") : character;
  return REPLACEMENTS.find(([pattern]) => pattern.test(narrow))?.[1] ?? narrow.toLowerCase();
}

/**
 * Return {text, offsets}. `offsets[i]` is the offset in `response` of `text[i]`, and its last
 * element is the length of `response`.
 */
export function normalizeResponse(response) {
  let [text, offset] = ["", 0];
  const offsets = [];
  for (const character of response) {
    text += normalizeCharacter(character);
    while (offsets.length < text.length) offsets.push(offset);
    offset += character.length;
  }
  return { text, offsets: [...offsets, offset] };
}

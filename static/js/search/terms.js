// Converts text and queries to search terms.
//
// Korean joins nouns into compounds and appends particles, so whole words are unsuitable as terms.
// Korean text is indexed by syllables and syllable bigrams, and a query may drop its particle.

export const WORD_PATTERN = /[가-힣]+|(?:(?![가-힣])[\p{L}\p{N}\p{M}])+/gu;

// These suffixes are removed from a word of any length.
const UNAMBIGUOUS_SUFFIXES =
  `에서는 에서의 에서 에게 에는 으로는 으로 이란 이라는 입니다 부터 까지 처럼 보다
  합니다 하는 하기 하면 하다 한다 되는 된다 을 를 은 는 에`.split(/\s+/);
// These also end common nouns (정의, 차이, 결과), so removing one must leave two syllables.
const AMBIGUOUS_SUFFIXES = "이다 라는 과의 와의 로는 이 가 의 과 와 도 로 만 나 란 들 한 된".split(
  " ",
);

export const isKorean = (word) => /^[가-힣]/.test(word);

const listBigrams = (word) =>
  Array.from(word.slice(1), (syllable, index) => word[index] + syllable);

/** Return a Korean `word` as typed, followed by its stem for each suffix that it ends with. */
export function listKoreanStems(word) {
  const removeSuffixes = (suffixes, minStemLength) =>
    suffixes
      .filter((suffix) => word.endsWith(suffix) && word.length - suffix.length >= minStemLength)
      .map((suffix) => word.slice(0, -suffix.length));
  const stems = [
    ...removeSuffixes(UNAMBIGUOUS_SUFFIXES, 1),
    ...removeSuffixes(AMBIGUOUS_SUFFIXES, 2),
  ];
  const singularStems = stems.filter((stem) => /.들$/.test(stem)).map((stem) => stem.slice(0, -1));
  return [...new Set([word, ...stems, ...singularStems])];
}

/** Return the terms that every text containing the Korean `word` has. */
export const listSyllableTerms = (word) => (word.length > 1 ? listBigrams(word) : [word]);

/** Fold the case, accents, plural and British or American spelling of `word` into one term. */
function computeTerm(word) {
  return word
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/^matrices$/, "matrix")
    .replace(/^axes$/, "axis")
    .replace(/(?<=...)ies$/, "y")
    .replace(/(?<=..[^sui])s$/, "")
    .replace(/(?<=...[iy])z(?=e|ing|ation)/, "s")
    .replace(/^cent(?:re|er(?:e(?=d))?|r(?=ing))/, "center");
}

const termCache = new Map();

export function normalizeTerm(word) {
  if (!termCache.has(word)) termCache.set(word, computeTerm(word));
  return termCache.get(word);
}

/** Return the terms of `text`. Bigrams span spaces, because a compound may omit them. */
export function tokenizeText(text) {
  const joinedText = text.replace(/(?<=[가-힣]) (?=[가-힣])/g, "");
  return (joinedText.match(WORD_PATTERN) ?? []).flatMap((word) =>
    isKorean(word) ? [...word, ...listBigrams(word)] : normalizeTerm(word),
  );
}

// Indexes the entries of site/search_index.py, and ranks the hits of a query.

import MiniSearch from "minisearch";
import { createKoreanPattern, createSnippet, findSpans, splitAtSpans } from "./highlight.js";
import {
  isKorean,
  listKoreanStems,
  listSyllableTerms,
  normalizeTerm,
  tokenizeText,
  WORD_PATTERN,
} from "./terms.js";

const MAX_HIT_COUNT = 30;
const MAX_WORD_COUNT = 12;

function createClause(word, isFuzzy) {
  if (isKorean(word)) {
    const queries = listKoreanStems(word).map((stem) => ({
      combineWith: "AND",
      queries: listSyllableTerms(stem),
    }));
    return { combineWith: "OR", queries };
  }
  const fuzzy = isFuzzy && word.length > 4 ? 0.25 : false;
  return { queries: [normalizeTerm(word)], prefix: word.length > 1, fuzzy };
}

const normalizePhrase = (text) => tokenizeText(text).join("");

/** Resolve to `search(query)`, which returns {total, hits: [{url, chapter, title, snippet}]}. */
export async function createSearch(entries) {
  const index = new MiniSearch({
    fields: ["title", "alias", "text"],
    tokenize: tokenizeText,
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], boost: { title: 5, alias: 4 } },
  });
  const documents = entries.map((entry, id) => ({ ...entry, id }));
  await index.addAllAsync(documents, { chunkSize: 12 });

  return (query) => {
    const words = (query.normalize("NFKC").match(WORD_PATTERN) ?? []).slice(0, MAX_WORD_COUNT);
    const patterns = words.filter(isKorean).map(createKoreanPattern);
    const phrase = normalizePhrase(words.join(" "));
    // A text can contain every bigram of a word without containing the word.
    const containsKoreanWords = ({ id }) =>
      patterns.every((pattern) => `${entries[id].title}\n${entries[id].text}`.search(pattern) >= 0);
    const searchIndex = (isFuzzy) =>
      index.search(
        { combineWith: "AND", queries: words.map((word) => createClause(word, isFuzzy)) },
        { filter: containsKoreanWords },
      );
    const exactResults = searchIndex(false);
    const results = exactResults.length ? exactResults : searchIndex(true);
    for (const result of results) {
      // Boost a section or a glossary entry whose name equals the query.
      const { title, alias } = entries[result.id];
      const names = [title, alias, ...title.split(/(?<=[가-힣])[ (]+(?=[A-Za-z])/)];
      if (names.some((name) => normalizePhrase(name) === phrase)) result.score *= 4;
    }
    results.sort((a, b) => b.score - a.score);
    const hits = results.slice(0, MAX_HIT_COUNT).map(({ id, terms }) => {
      const { url, chapter, title, text } = entries[id];
      return {
        url,
        chapter,
        title: splitAtSpans(title, findSpans(title, patterns, terms)),
        snippet: createSnippet(text, findSpans(text, patterns, terms)),
      };
    });
    return { total: results.length, hits };
  };
}

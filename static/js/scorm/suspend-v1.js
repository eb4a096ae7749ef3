// Read the entries of version 1 suspend data. docs/scorm.md has the format.

import { getQuestions } from "../progress/outline.js";
import { createHistory } from "../progress/records.js";
import {
  computeShortHash,
  decodeResponse,
  listAchievements,
  RESPONSE_PATTERN,
} from "./encoding.js";

/** The id of every attempt that began in version 1, which had no ids. */
export const VERSION_1_ATTEMPT_ID = "v1";

const HASH_LENGTH = 6;
const ATTEMPT_PATTERN = String.raw`:\d{1,9}:${RESPONSE_PATTERN}`;
const ENTRY = new RegExp(
  String.raw`^[0-9a-z]{${HASH_LENGTH}}(?:[0-3](?::\d{1,9}(?:${ATTEMPT_PATTERN}){1,2})?)?$`,
);

export const isVersion1Entry = (entry) => ENTRY.test(entry);

/**
 * Merge `entries`, written at the time `at`, into `storage`. Returns the entries that match no item
 * of the outline `chapters`.
 */
export function restoreVersion1Entries(entries, at, storage, chapters) {
  const entriesByHash = new Map(entries.map((entry) => [entry.slice(0, HASH_LENGTH), entry]));
  function takeEntry(text) {
    const hash = computeShortHash(text);
    const entry = entriesByHash.get(hash);
    entriesByHash.delete(hash);
    return entry;
  }

  for (const [id, question] of getQuestions(chapters)) {
    for (const fingerprint of question.v1) {
      const entry = takeEntry(fingerprint);
      if (!entry) continue;
      const value = [decodeHistory(entry, fingerprint, at)];
      storage.mergeRecord({ kind: "answer", id, at, value });
    }
  }
  for (const { kind, id } of listAchievements(chapters)) {
    if (takeEntry(`${kind}:${id}`)) storage.mergeRecord({ kind, id, at, value: true });
  }
  return [...entriesByHash.values()];
}

function decodeHistory(entry, fingerprint, at) {
  const [digit, tries, ...fields] = entry.slice(HASH_LENGTH).split(":");
  const gradeBits = Number(digit);
  const createAttempt = (correct, [variant = 0, text = ""]) => {
    return { variant: Number(variant), response: decodeResponse(text), correct, at };
  };
  return createHistory({
    fingerprint,
    tries: Number(tries ?? (gradeBits === 3 || gradeBits === 0 ? 1 : 2)),
    first: createAttempt(gradeBits >= 2, fields.slice(-2)),
    last: createAttempt(gradeBits % 2 === 1, fields),
  });
}

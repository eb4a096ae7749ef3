// A history: the attempts at one question under one fingerprint. docs/progress.md has the format.
// Each field is merged by a total order or a union, so a merge is independent of its order.

/** Return whether `attempt` has only a grade, because suspend data omitted its response. */
export const isGradeOnly = (attempt) => attempt.response === "";

const earnsPoint = (attempt) => attempt?.correct && !attempt.revealed;

/** Return the item of `items` with the greatest array `getSortKey(item)`, or null if none. */
export function selectGreatest(items, getSortKey) {
  const isGreater = (a, b) => {
    const [keyA, keyB] = [getSortKey(a), getSortKey(b)];
    const index = keyA.findIndex((field, i) => field !== keyB[i]);
    return index < 0 ? JSON.stringify(a) > JSON.stringify(b) : keyA[index] > keyB[index];
  };
  let greatest = null;
  for (const item of items) {
    if (item && (!greatest || isGreater(item, greatest))) greatest = item;
  }
  return greatest;
}

// Restored suspend data has the time of the last commit, so a response outranks a later grade.
const SORT_KEYS = {
  first: (attempt) => [-attempt.at, !isGradeOnly(attempt), attempt.correct],
  last: (attempt) => [!isGradeOnly(attempt), attempt.at, attempt.correct],
  best: (attempt) => [!isGradeOnly(attempt), -attempt.at],
};

/** Copy the fields of `attempt` in a fixed order, so that equal attempts have equal JSON. */
function normalizeAttempt(attempt) {
  if (!attempt) return null;
  const { variant, response, correct, at, revealed } = attempt;
  return revealed
    ? { variant, response, correct, at, revealed: true }
    : { variant, response, correct, at };
}

const sortUnique = (items, compare) => (items.length ? [...new Set(items)].sort(compare) : []);

/** Return a complete history. `best` is the earliest given attempt that earns the point. */
export function createHistory(fields) {
  const { fingerprint, tries = 0, revealed = [], outdated = [] } = fields;
  const [first, last, best] = [fields.first, fields.last, fields.best].map(normalizeAttempt);
  return {
    fingerprint,
    tries,
    first,
    last,
    best: selectGreatest([first, last, best].filter(earnsPoint), SORT_KEYS.best),
    revealed: sortUnique(revealed, (a, b) => a - b),
    outdated: sortUnique(outdated),
  };
}

/** Merge one or more results of `createHistory` into one with the fingerprint of the first. */
export function mergeHistories(histories) {
  if (histories.length === 1) return histories[0];
  const listValues = (field) => histories.flatMap((history) => history[field]);
  const selectAttempt = (field) => selectGreatest(listValues(field), SORT_KEYS[field]);
  return createHistory({
    fingerprint: histories[0].fingerprint,
    tries: listValues("tries").reduce((a, b) => Math.max(a, b)),
    first: selectAttempt("first"),
    last: selectAttempt("last"),
    best: selectAttempt("best"),
    revealed: listValues("revealed"),
    outdated: listValues("outdated"),
  });
}

/** Return one merged history for each fingerprint in `histories`, sorted by fingerprint. */
export function mergeByFingerprint(histories) {
  if (histories.length === 1) return histories;
  const groups = new Map(histories.map(({ fingerprint }) => [fingerprint, []]));
  for (const history of histories) groups.get(history.fingerprint).push(history);
  return [...groups.keys()].sort().map((fingerprint) => mergeHistories(groups.get(fingerprint)));
}

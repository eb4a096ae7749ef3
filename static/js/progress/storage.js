// Store records in localStorage under "eigenbook:BOOK:SCOPE:KIND:ID". Each record has its own key,
// so two tabs never overwrite each other's records. A value that is unreadable or of another version
// is left unchanged, and the record is stored under the same key plus "+". Version 1 does the same,
// so tabs on two releases never overwrite each other either; reading merges all of a record's keys.

import { isStorageOfBook } from "./identity.js";
import { isReadableVersion, mergeRecords, parseRecord, VERSION } from "./records.js";

/** Parse a stored value to {version, record, hasExplicitId}. Returns undefined if unreadable. */
function parseEntry(text) {
  try {
    const { version, has_explicit_id: hasExplicitId, ...fields } = JSON.parse(text);
    const record = isReadableVersion(version) && parseRecord(fields);
    return record ? { version, record, hasExplicitId } : undefined;
  } catch {
    return undefined;
  }
}

const hasEqualValue = (a, b) => JSON.stringify(a.value) === JSON.stringify(b?.value);

const formatPrefix = (book, scope) =>
  `eigenbook:${encodeURIComponent(book)}:${encodeURIComponent(scope)}:`;

/** Return the distinct {book, scope} pairs that have keys on this origin. */
function listNamespaces() {
  try {
    const prefixes = Object.keys(localStorage).flatMap(
      (key) => /^eigenbook:[^:]+:[^:]*:/.exec(key) ?? [],
    );
    return [...new Set(prefixes)].map((prefix) => {
      const [, book, scope] = prefix.split(":").map(decodeURIComponent);
      return { book, scope };
    });
  } catch {
    return []; // the browser denies access
  }
}

/** Return the readable entries whose keys start with `prefix`. */
function readEntries(prefix) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .flatMap((key) => parseEntry(localStorage.getItem(key)) ?? []);
}

/** Return the merged record under `baseKey` and its "+" keys, and the key to write it to. */
function resolveKey(baseKey) {
  let record, writableKey;
  for (let key = baseKey; ; key += "+") {
    const text = localStorage.getItem(key);
    if (text === null) return { record, key: writableKey ?? key };
    const entry = parseEntry(text);
    if (entry) record = mergeRecords(record, entry.record);
    if (entry?.version === VERSION) writableKey ??= key;
  }
}

/**
 * Return the records of the book of `config` on this origin, as
 * [{book, scope, records}], for the scopes that satisfy `isCandidate(scope)`. A book without an explicit
 * id also has the namespaces of its former titles, if `isSameBook(records, outline)`.
 */
export function findStoredCopies(config, isCandidate, isSameBook) {
  return listNamespaces().flatMap(({ book, scope }) => {
    const isSameId = book === config.book;
    if (!isCandidate(scope) || (!isSameId && config.has_explicit_id)) return [];
    const entries = readEntries(formatPrefix(book, scope));
    const records = entries.map(({ record }) => record);
    const isCopy =
      isSameId ||
      (!entries.some(({ hasExplicitId }) => hasExplicitId) && isSameBook(records, config.practice));
    return isCopy ? [{ book, scope, records }] : [];
  });
}

export class ProgressStorage {
  #prefix;
  #config;
  #unsavedRecords = new Map(); // records whose write failed, held until the page closes
  #listeners = new Set();
  #isBlocked = false;

  /** `config` is the page's JSON. `scope` distinguishes copies of the book on one origin. */
  constructor(config, scope) {
    this.#config = config;
    this.#prefix = formatPrefix(config.book, scope);
    this.#accessStorage(() => localStorage.length);
    if (!config.has_explicit_id) this.#importFormerTitles(scope);
    addEventListener("storage", ({ key, oldValue, newValue }) => {
      const record = key?.startsWith(this.#prefix) && parseEntry(newValue ?? oldValue)?.record;
      if (!record) return;
      this.#notifyListeners({ ...record, value: this.get(record.kind, record.id) }, true);
    });
  }

  /** Whether every record will survive a reload. */
  get isPersistent() {
    return !this.#isBlocked && this.#unsavedRecords.size === 0;
  }

  get(kind, id) {
    return this.#readRecord(kind, id)?.value ?? undefined;
  }

  /** Merge `value` as the latest record of `kind` and `id`. */
  set(kind, id, value) {
    const at = Math.max(Date.now(), (this.#readRecord(kind, id)?.at ?? 0) + 1);
    const record = { kind, id, at, value: value ?? null };
    if (!this.mergeRecord(record)) this.#notifyListeners(this.#readRecord(kind, id));
  }

  /**
   * Merge `record`, of version 1 or 2, with the stored record of its kind and id. Returns whether
   * the stored value changed.
   */
  mergeRecord(record) {
    const parsed = parseRecord(record);
    if (!parsed) throw new TypeError(`invalid value for the ${record.kind} record "${record.id}"`);
    const stored = this.#readRecord(record.kind, record.id);
    const merged = mergeRecords(stored, parsed);
    const isChanged = !hasEqualValue(merged, stored);
    if (isChanged || merged.at !== stored.at) this.#writeRecord(merged);
    if (isChanged) this.#notifyListeners(merged);
    return isChanged;
  }

  /** Return whether merging the parsed `record` would change the stored value. */
  isChangedBy(record) {
    const stored = this.#readRecord(record.kind, record.id);
    return !hasEqualValue(mergeRecords(stored, record), stored);
  }

  /** Merge `records`. Returns the number of stored values that changed. */
  importRecords(records) {
    return records.filter((record) => this.mergeRecord(record)).length;
  }

  /** Remove every record of this scope. */
  clear() {
    const records = this.listRecords();
    this.#unsavedRecords.clear();
    this.#accessStorage(() => {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      for (const key of keys) localStorage.removeItem(key);
    });
    for (const { kind, id } of records) this.#notifyListeners({ kind, id });
  }

  /** Return all records, sorted by key. */
  listRecords() {
    const entries = this.#accessStorage(() => readEntries(this.#prefix)) ?? [];
    const stored = entries.map(({ record }) => record);
    const recordsByKey = new Map();
    for (const record of [...stored, ...this.#unsavedRecords.values()]) {
      const key = this.#formatKey(record.kind, record.id);
      recordsByKey.set(key, mergeRecords(recordsByKey.get(key), record));
    }
    return [...recordsByKey.keys()].sort().map((key) => recordsByKey.get(key));
  }

  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /**
   * Import the records that this book stored in `scope` under the slug of another title.
   * Their keys are not removed, so a cached page with that title still reads them.
   */
  #importFormerTitles(scope) {
    const copies = findStoredCopies(this.#config, (other) => other === scope, isStorageOfBook);
    for (const { book, records } of copies) {
      if (book !== this.#config.book) this.importRecords(records);
    }
  }

  #formatKey(kind, id) {
    return `${this.#prefix}${kind}:${encodeURIComponent(id)}`;
  }

  #readRecord(kind, id) {
    const baseKey = this.#formatKey(kind, id);
    const stored = this.#accessStorage(() => resolveKey(baseKey).record);
    const unsaved = this.#unsavedRecords.get(baseKey);
    return unsaved ? mergeRecords(stored, unsaved) : stored;
  }

  #writeRecord(record) {
    const baseKey = this.#formatKey(record.kind, record.id);
    const entry = { version: VERSION, ...record, has_explicit_id: this.#config.has_explicit_id };
    try {
      localStorage.setItem(resolveKey(baseKey).key, JSON.stringify(entry));
      this.#unsavedRecords.delete(baseKey);
    } catch {
      this.#unsavedRecords.set(baseKey, record);
    }
  }

  /** Return `callback()`, or undefined if the browser denies access to localStorage. */
  #accessStorage(callback) {
    try {
      return callback();
    } catch {
      this.#isBlocked = true;
      return undefined;
    }
  }

  #notifyListeners({ kind, id, value }, isExternal = false) {
    const change = { kind, id, value: value ?? undefined, isExternal };
    for (const listener of [...this.#listeners]) listener(change);
  }
}

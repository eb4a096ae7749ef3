// The reader's progress in this book. Ids are labels, so all languages share it.

import { getPageConfig, resolveUrl } from "../page.js";
import { ProgressStorage } from "./storage.js";

let storage;

/** Inside a SCORM package the launch page owns the storage, and reports it to the LMS. */
function getLaunchPageStorage() {
  try {
    return parent.eigenbookStorage;
  } catch {
    return undefined; // framed by another origin
  }
}

export const isInPackage = () => getLaunchPageStorage() !== undefined;

/** Return the scope of the site's storage: the URL path of its root. */
export const getSiteScope = () => new URL(resolveUrl("./")).pathname;

export function getStorage() {
  storage ??= getLaunchPageStorage() ?? new ProgressStorage(getPageConfig(), getSiteScope());
  return storage;
}

/** Return the value stored under `kind` and `id`, or undefined. */
export function getRecord(kind, id) {
  return getStorage().get(kind, id);
}

/** Store a JSON value; null or undefined removes it. Does not throw if storage is unavailable. */
export function setRecord(kind, id, value) {
  getStorage().set(kind, id, value);
}

/**
 * Call `listener({kind, id, value, isExternal})` after each change until `signal` aborts.
 * `isExternal` is true for a change made in another tab.
 */
export function subscribe(listener, signal) {
  const unsubscribe = getStorage().subscribe(listener);
  signal?.addEventListener("abort", unsubscribe);
  addEventListener("pagehide", (event) => event.persisted || unsubscribe(), { signal });
}

/** Call `listener(kinds)` once per synchronous batch of changes, such as a file import. */
export function subscribeBatched(listener, signal) {
  let kinds;
  subscribe(({ kind }) => {
    if (!kinds) {
      kinds = new Set();
      queueMicrotask(() => {
        const changedKinds = kinds;
        kinds = undefined;
        if (!signal.aborted) listener(changedKinds);
      });
    }
    kinds.add(kind);
  }, signal);
}

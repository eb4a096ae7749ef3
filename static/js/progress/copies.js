// Find and import the progress that this book stored under another directory of this origin.

import { getPageConfig } from "../page.js";
import { isWork } from "./backup.js";
import { hasMatchingMajority, isStorageOfBook } from "./identity.js";
import { findStoredCopies } from "./storage.js";
import { getRecord, getSiteScope, getStorage, isInPackage, setRecord } from "./store.js";

/** A site's scope is its URL path. Any other scope belongs to one student's attempt in an LMS. */
const isOtherSiteScope = (scope) => /^\/[^#]*$/.test(scope) && scope !== getSiteScope();

/**
 * Return the copies, as {scope, records}, that have work which this site's storage lacks. With
 * `skipOffered`, omit those that the reader has already imported or declined.
 */
export function findImportableCopies({ skipOffered = false } = {}) {
  if (isInPackage()) return [];
  const config = getPageConfig();
  const isCandidate = (scope) =>
    isOtherSiteScope(scope) && !(skipOffered && getRecord("student", `offered:${scope}`));
  return findStoredCopies(config, isCandidate, hasMatchingMajority).filter(
    ({ records }) =>
      isStorageOfBook(records, config.practice) &&
      records.some((record) => isWork(record) && getStorage().isChangedBy(record)),
  );
}

export function markCopyOffered({ scope }) {
  setRecord("student", `offered:${scope}`, "true");
}

/** Merge the records of `copy`, which stays unchanged. Returns the number of changed records. */
export function importCopy(copy) {
  const name = copy.records.findLast(({ kind, id }) => kind === "student" && id === "name")?.value;
  if (name && !getRecord("student", "name")) setRecord("student", "name", name);
  markCopyOffered(copy);
  const records = copy.records.filter(({ kind }) => kind !== "student");
  return getStorage().importRecords(records);
}

/** Return the directory of `copy` as a browser's address bar shows it. */
export function formatCopyPath({ scope }) {
  try {
    return decodeURI(scope);
  } catch {
    return scope; // not percent-encoded UTF-8
  }
}

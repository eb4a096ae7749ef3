// Protect progress against the browser's eviction of localStorage: request persistent storage, and
// track whether the reader has work that is in no progress file.

import { getRecord, getStorage, setRecord } from "./store.js";

export const WORK_KINDS = ["answer", "written", "goal", "code", "exercise"];
const REMINDER_INTERVAL_MS = 24 * 60 * 60 * 1000;

/** WebKit deletes a site's storage after seven days of use without a visit, unless it is installed. */
export const hasExpiringStorage = () =>
  /AppleWebKit/.test(navigator.userAgent) &&
  !/Chrom(e|ium)\//.test(navigator.userAgent) &&
  !matchMedia("(display-mode: standalone)").matches;

export const isWork = ({ kind, value }) => WORK_KINDS.includes(kind) && value !== null;

const getTimestamp = (id) => Number(getRecord("student", id) ?? -1);

const getLatestWorkTime = () =>
  getStorage()
    .listRecords()
    .filter(isWork)
    .reduce((latest, { at }) => Math.max(latest, at), -1);

export const hasUnsavedWork = () => getLatestWorkTime() > getTimestamp("saved");

/** Record that all present work is in a file. */
export function markWorkSaved() {
  setRecord("student", "saved", String(getLatestWorkTime()));
}

export function postponeReminder() {
  setRecord("student", "reminded", String(Date.now()));
}

export const isReminderDue = () =>
  Math.abs(Date.now() - getTimestamp("reminded")) >= REMINDER_INTERVAL_MS && hasUnsavedWork();

/** Return whether the browser has exempted this origin's storage from eviction. */
export async function isEvictionExempt() {
  return (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
}

let isPersistenceRequested = false;

/** Request persistent storage, once per document: Firefox shows a prompt for each request. */
export function requestPersistence() {
  if (isPersistenceRequested) return;
  isPersistenceRequested = true;
  navigator.storage?.persist?.().catch(() => {});
}

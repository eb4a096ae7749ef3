// The notice at the foot of a page: storage is unavailable, progress exists under another
// directory, or the browser may evict work that is in no file. At most one is shown.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { hasExpiringStorage, isEvictionExempt, isReminderDue, postponeReminder } from "./backup.js";
import { findImportableCopies, formatCopyPath, importCopy, markCopyOffered } from "./copies.js";
import { getStorage, isInPackage } from "./store.js";
import { createButton, saveProgressFile } from "./transfer.js";

let isWarningDismissed = false;

function getStorageWarning() {
  if (getStorage().isPersistent || isWarningDismissed) return undefined;
  return {
    name: "unavailable",
    message: translate("progress.not_kept"),
    actionKey: "progress.export",
    onAccept: saveProgressFile,
    onDismiss: () => {
      isWarningDismissed = true;
    },
  };
}

function getImportOffer() {
  const [copy] = findImportableCopies({ skipOffered: true });
  if (!copy) return undefined;
  return {
    name: "moved",
    message: translate("progress.moved", { path: formatCopyPath(copy) }),
    actionKey: "progress.import_moved",
    onAccept: () => importCopy(copy),
    onDismiss: () => markCopyOffered(copy),
  };
}

/** Other browsers evict only when the disk is full, so they are reminded on the cover alone. */
async function getSaveReminder(isCover) {
  const isExpiring = hasExpiringStorage();
  if (isInPackage() || !(isExpiring || isCover) || (await isEvictionExempt())) return undefined;
  if (!getStorage().isPersistent || !isReminderDue()) return undefined;
  return {
    name: "unsaved",
    message: translate(isExpiring ? "progress.expiring" : "progress.evictable"),
    actionKey: "progress.export",
    onAccept: () => {
      saveProgressFile();
      postponeReminder();
    },
    onDismiss: postponeReminder,
  };
}

function createNotice({ name, message, actionKey, onAccept, onDismiss }, onAction) {
  const createAction = (labelKey, callback) =>
    createButton(labelKey, () => {
      callback();
      onAction();
    });
  return createElement(
    "div",
    { class: "progress-warning no-print", role: "status", "data-notice": name },
    createElement("p", {}, message),
    createAction(actionKey, onAccept),
    createAction("progress.dismiss", onDismiss),
  );
}

/** A reminder appears after an answer, and must not hide the control that is in use. */
function uncoverFocusedControl(noticeElement) {
  if (!document.activeElement?.matches("input, button")) return;
  const { top, bottom } = document.activeElement.getBoundingClientRect();
  if (bottom > noticeElement.getBoundingClientRect().top && top < innerHeight)
    document.activeElement.scrollIntoView({ block: "center" });
}

/** Show the most urgent notice in `root`, or none. */
export async function updateNotice(root, signal) {
  const isCover = Boolean(root.querySelector("[data-role=progress-summary]"));
  const isReviewPage = Boolean(root.querySelector("[data-role=review]"));
  const notice =
    getStorageWarning() ??
    // The review page has the offer and the reminder in its own form.
    (isReviewPage ? undefined : (getImportOffer() ?? (await getSaveReminder(isCover))));
  if (signal.aborted) return;
  const existing = root.querySelector(".progress-warning");
  if (existing?.firstChild.textContent === notice?.message) return;
  existing?.remove();
  if (!notice) return;
  const element = root.appendChild(createNotice(notice, () => updateNotice(root, signal)));
  uncoverFocusedControl(element);
}

import { requestPersistence, WORK_KINDS } from "../progress/backup.js";
import { trackBookmark } from "../progress/bookmark.js";
import { updateChapterIndicators, updateSummary } from "../progress/indicators.js";
import { updateNotice } from "../progress/notices.js";
import { isInPackage, subscribeBatched } from "../progress/store.js";

const STORAGE_USERS = "[data-quiz], [data-cell], [data-written], [data-goal], [data-role=review]";

export function mount(root, signal) {
  const summary = root.querySelector("[data-role=progress-summary]");
  const isEmbed = root.matches(".bare");
  const hasNotices = summary || (!isEmbed && root.querySelector(STORAGE_USERS));

  function updateProgress(kinds) {
    const hasNewWork = WORK_KINDS.some((kind) => kinds?.has(kind));
    if (hasNewWork && !isEmbed && !isInPackage()) requestPersistence();
    if (!kinds || ["answer", "goal", "exercise"].some((kind) => kinds.has(kind)))
      updateChapterIndicators();
    if (summary) updateSummary(summary);
    if (hasNotices) updateNotice(root, signal);
  }
  trackBookmark(root, signal);
  // These updates read every record, so they wait until the verdict of an answer has been painted.
  subscribeBatched((kinds) => {
    requestAnimationFrame(() => setTimeout(() => signal.aborted || updateProgress(kinds)));
  }, signal);
  updateProgress();
}

// The launch page of a SCORM package. It stays open while the book's pages change in its frame.

import { getPageConfig, resolveUrl, translate } from "../page.js";
import { formatBookmarkPath } from "../progress/bookmark.js";
import { Lms, LmsError } from "../scorm/lms.js";
import { ScormSession, StaleSessionError } from "../scorm/session.js";
import { NetworkError } from "../scorm/writer.js";

const BOOKMARK_DELAY_MS = 10_000; // grades are reported immediately
const RETRY_DELAY_MS = 15_000;

const frame = document.querySelector("iframe");
const banner = document.querySelector(".scorm-banner");
const retryButton = banner.querySelector("button");

/** Show `message` in the banner, or hide the banner if it is empty. */
function showBanner(message, { canRetry = true } = {}) {
  const alert = banner.querySelector("[role=alert]");
  banner.hidden = !message;
  retryButton.hidden = !canRetry;
  if (alert.textContent !== message) alert.textContent = message; // a change is announced
}

function showError(error) {
  if (!(error instanceof LmsError)) throw error;
  if (error instanceof StaleSessionError) {
    showBanner(translate("teaching.scorm.expired"), { canRetry: false });
  } else if (error instanceof NetworkError) showBanner(translate("teaching.scorm.offline"));
  else showBanner(translate("progress.scorm.refused", { reason: error.message }));
}

/** Report this window's changes to the LMS until it unloads. */
function startReporting(session, initialLanguage) {
  let language = initialLanguage;
  let timer;
  let hasProgressChanged = true;
  let hasBookmarkChanged = false;

  function stageChanges() {
    clearTimeout(timer);
    timer = undefined;
    const frameLanguage = frame.contentDocument?.documentElement?.lang;
    if (getPageConfig().languages.includes(frameLanguage) && frameLanguage !== language) {
      language = frameLanguage;
      hasBookmarkChanged = true;
    }
    if (hasProgressChanged) session.stageProgress();
    if (hasBookmarkChanged) session.stageBookmark(language);
    hasProgressChanged = hasBookmarkChanged = false;
  }

  async function sendReport() {
    stageChanges();
    try {
      await session.commit();
      showBanner("");
    } catch (error) {
      showError(error);
      if (!(error instanceof StaleSessionError)) timer ??= setTimeout(sendReport, RETRY_DELAY_MS);
    }
  }

  session.storage.subscribe(({ kind, isExternal }) => {
    if (isExternal) return; // the window that made the change reports it
    session.recordActivity();
    if (kind === "place") {
      hasBookmarkChanged = true;
      timer ??= setTimeout(sendReport, BOOKMARK_DELAY_MS);
    } else if (["answer", "goal", "exercise"].includes(kind)) {
      hasProgressChanged = true;
      clearTimeout(timer);
      timer = setTimeout(sendReport);
    }
  });
  const sendScheduledReport = () => timer && sendReport();
  retryButton.onclick = sendReport;
  addEventListener("online", sendScheduledReport);
  document.addEventListener("visibilitychange", sendScheduledReport);
  addEventListener("pagehide", () => {
    stageChanges();
    try {
      session.finish();
    } catch (error) {
      showError(error);
    }
  });
  sendReport();
}

function startSession(lms) {
  const session = new ScormSession(lms);
  const { bookmark } = session;
  window.eigenbookStorage = session.storage; // progress/store.js reads it
  if (bookmark) frame.dataset.start = formatBookmarkPath(bookmark.language, bookmark);
  // A preview does not even call LMSFinish, at which Moodle marks an unattempted package completed.
  if (session.isPreview) showBanner(translate("teaching.scorm.preview"), { canRetry: false });
  else startReporting(session, bookmark?.language ?? getPageConfig().language);
}

retryButton.onclick = () => location.reload();
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
try {
  const lms = Lms.findInstance();
  if (lms) startSession(lms);
  else showBanner(translate("progress.scorm.no_lms"));
} catch (error) {
  showError(error);
}
frame.src = resolveUrl(frame.dataset.start);

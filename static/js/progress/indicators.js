// Progress indicators: a ring beside each chapter, and the totals on the cover.

import { createElement } from "../dom/element.js";
import { getPageConfig, resolveUrl, translate } from "../page.js";
import { formatBookmarkPath } from "./bookmark.js";
import { countProgress } from "./outline.js";
import { getRecord, getStorage } from "./store.js";

const createSpan = (className, ...children) =>
  createElement("span", { class: className }, ...children);

export function createIndicator({ done, total }) {
  const indicator = createSpan("progress-mark");
  indicator.style.setProperty("--share", done / total);
  indicator.toggleAttribute("data-complete", done === total);
  const count = createSpan("progress-count", `${done}/${total}`);
  count.setAttribute("aria-hidden", "true");
  const description = createSpan(
    "visually-hidden",
    ` ${translate("progress.done", { done, total })}`,
  );
  indicator.append(count, createSpan("progress-ring"), description);
  return indicator;
}

export function updateChapterIndicators() {
  for (const chapter of getPageConfig().practice) {
    const { all } = countProgress(getStorage(), [chapter]);
    for (const link of document.querySelectorAll(`[data-chapter="${CSS.escape(chapter.slug)}"]`)) {
      link.querySelector(".progress-mark")?.remove();
      if (all.done > 0) link.append(createIndicator(all));
    }
  }
}

export function updateSummary(summary) {
  const { all } = countProgress(getStorage(), getPageConfig().practice);
  const totals = translate(all.done > 0 ? "progress.totals" : "progress.not_started", all);
  summary.querySelector("[data-role=totals]").textContent =
    getStorage().isPersistent || all.done ? totals : "";

  const bookmark = getRecord("place", "last");
  const chapter = getPageConfig().practice.find(({ slug }) => slug === bookmark?.slug);
  const resumeLink = summary.querySelector("[data-role=resume]");
  resumeLink.hidden = !chapter;
  if (!chapter) return;
  resumeLink.textContent = translate("progress.resume", chapter);
  resumeLink.href = resolveUrl(formatBookmarkPath(getPageConfig().language, bookmark));
}

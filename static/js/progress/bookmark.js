// Store the section being read as a bookmark. Anchors are equal in all languages.

import { findLastAbove } from "../dom/viewport.js";
import { getPageConfig } from "../page.js";
import { getRecord, setRecord } from "./store.js";

const SCROLL_DEBOUNCE_MS = 300;

export function trackBookmark(root, signal) {
  const { slug, practice } = getPageConfig();
  const isCover = slug === "index"; // the cover links to the bookmark, so it must not change it
  if (isCover || !practice.some((chapter) => chapter.slug === slug)) return;
  const headings = [...root.querySelectorAll("h2[id], h3[id]")];

  function saveBookmark() {
    const anchor = findLastAbove(headings, innerHeight / 3)?.id ?? "";
    const bookmark = getRecord("place", "last");
    if (bookmark?.slug !== slug || bookmark.anchor !== anchor)
      setRecord("place", "last", { slug, anchor });
  }

  let timer;
  function scheduleSave() {
    clearTimeout(timer);
    timer = setTimeout(saveBookmark, SCROLL_DEBOUNCE_MS);
  }
  addEventListener("scroll", scheduleSave, { signal, passive: true });
  signal.addEventListener("abort", () => clearTimeout(timer));
  if (getRecord("place", "last")?.slug !== slug) setRecord("place", "last", { slug, anchor: "" });
  if (location.hash) scheduleSave();
}

export function formatBookmarkPath(language, { slug, anchor }) {
  const path = `${language}/${encodeURIComponent(slug)}.html`;
  return anchor ? `${path}#${encodeURIComponent(anchor)}` : path;
}

// A chapter has about ten thousand elements, and laying them all out delays the first screen and
// Python. While a page is at its top, `content-visibility` skips the blocks far below it (see
// 12-loading.css). Skipped blocks have estimated heights, so they are all laid out once the page
// scrolls: every position that the browser saves or restores is then measured on the real layout.

/** Turn the skipping of off-screen blocks on or off. */
export function setLazyLayout(isEnabled) {
  document.documentElement.toggleAttribute("data-lazy-layout", isEnabled);
}

/** Skip off-screen blocks if this document opens at its top, until it scrolls. */
export function initializeLazyLayout() {
  // Unlike `location`, the entry's URL keeps a text fragment (`#:~:text=`).
  const [entry] = performance.getEntriesByType("navigation");
  setLazyLayout(entry?.type === "navigate" && !entry.name.includes("#"));
  addEventListener("scroll", () => scrollY > 0 && setLazyLayout(false), { passive: true });
  addEventListener("click", ({ target }) => target.closest?.("a")?.hash && setLazyLayout(false));
}

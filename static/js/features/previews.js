// A reference shows its target on hover, on focus or on a first tap. A second tap follows it.

import { showCard } from "../previews/card.js";
import { loadPreviewContent, mayHavePreview } from "../previews/content.js";

const OPEN_DELAY_MS = 180;
const CLOSE_DELAY_MS = 250;

export function mount(root, signal) {
  if (!document.getElementById("page")) return;
  let currentLink; // the link whose preview is shown or loading
  let removeCard;
  let timer;
  let isTouchInput = false;

  const addListener = (type, listener) => document.addEventListener(type, listener, { signal });
  const isInCard = ({ target }) => target.closest?.(".preview");

  function findReference({ target }) {
    const link = target.closest?.(".prose a[href]");
    return link && root.contains(link) && mayHavePreview(link) ? link : null;
  }

  function closePreview() {
    clearTimeout(timer);
    removeCard?.();
    currentLink = removeCard = undefined;
  }

  /** Show the preview of `link`. Resolves to false if its target has none. */
  async function openPreview(link) {
    closePreview();
    currentLink = link;
    const content = await loadPreviewContent(link);
    if (currentLink === link && content && !removeCard) removeCard = showCard(link, content);
    return Boolean(content);
  }

  addListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const link = findReference(event);
    clearTimeout(timer);
    if (link && link !== currentLink) timer = setTimeout(openPreview, OPEN_DELAY_MS, link);
    else if (!link && !isInCard(event) && currentLink !== document.activeElement) {
      timer = setTimeout(closePreview, CLOSE_DELAY_MS);
    }
  });
  addListener("pointerdown", (event) => {
    isTouchInput = event.pointerType === "touch";
    if (!isInCard(event) && findReference(event) !== currentLink) closePreview();
  });
  addListener("focusin", (event) => {
    const link = findReference(event);
    if (link?.matches(":focus-visible")) openPreview(link);
    else if (link !== currentLink && !isInCard(event)) closePreview();
  });
  addListener("keydown", ({ key }) => {
    isTouchInput = false;
    if (key === "Escape") closePreview();
  });
  addListener("click", async (event) => {
    const link = findReference(event);
    if (link && isTouchInput && link !== currentLink) {
      event.preventDefault();
      if (!(await openPreview(link)) && currentLink === link) location.assign(link.href);
    } else if (event.target.closest?.("a")) setTimeout(closePreview);
  });
  signal.addEventListener("abort", closePreview);
}

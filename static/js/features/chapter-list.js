// The list of chapters, which is a drawer on a narrow screen.

function closeDrawerAfterUse(list, signal) {
  if (!list.hidePopover) return;
  const closeDrawer = () => list.matches(":popover-open") && list.hidePopover();
  list.addEventListener("click", ({ target }) => target.closest("a") && closeDrawer(), { signal });
  matchMedia("(min-width: 62rem)").addEventListener("change", closeDrawer, { signal });
}

/** Scroll `list` to the current chapter once it is laid out: for a drawer, when it opens. */
function revealCurrentChapter(list, signal) {
  const item = list.querySelector("li > [aria-current=page]")?.parentElement;
  if (!item) return;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.height) return;
    observer.disconnect();
    const minScrollTop = item.offsetTop + item.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, minScrollTop), item.offsetTop);
  });
  observer.observe(item);
  signal.addEventListener("abort", () => observer.disconnect());
}

export function mount(_root, signal) {
  const list = document.getElementById("chapter-list");
  if (!list) return;
  revealCurrentChapter(list, signal);
  closeDrawerAfterUse(list, signal);
}

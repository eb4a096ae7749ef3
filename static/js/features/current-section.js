// Marks the section being read in the lists of sections.

import { findCurrentElement } from "../dom/viewport.js";

export function mount(root, signal) {
  const links = [...document.querySelectorAll(".sections a")];
  if (!links.length) return;
  const headings = [...root.querySelectorAll(".prose > h2[id]")];
  function markCurrentLinks() {
    const currentHash = `#${findCurrentElement(headings)?.id}`;
    for (const link of links) {
      if (link.getAttribute("href") === currentHash) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    }
  }
  addEventListener("scroll", markCurrentLinks, { signal, passive: true });
  requestAnimationFrame(markCurrentLinks);
}

// States below each table how many of its columns are scrolled out of view.

import { createElement } from "../dom/element.js";
import { interpolate } from "../page.js";

/** Return a function to call after tables have been replaced. `message` has the field {count}. */
export function announceHiddenColumns(lab, message, signal) {
  function updateNotice(frame) {
    if (!frame.isConnected) return; // the observer also reports a table that has been removed
    const { left, right } = frame.getBoundingClientRect();
    const count = [...(frame.querySelector("tr")?.cells ?? [])].filter((cell) => {
      const box = cell.getBoundingClientRect();
      return box.left < left - 1 || box.right > right + 1;
    }).length;
    if (!frame.nextElementSibling?.matches(".lab-overflow")) {
      frame.after(createElement("p", { class: "lab-overflow no-print" }));
    }
    frame.nextElementSibling.textContent = count ? interpolate(message, { count }) : "";
  }

  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) updateNotice(target.closest(".table-frame"));
  });
  const handleScroll = ({ target }) => target.matches(".table-frame") && updateNotice(target);
  lab.addEventListener("scroll", handleScroll, { capture: true, passive: true, signal });
  signal.addEventListener("abort", () => observer.disconnect());
  return () => {
    observer.disconnect();
    for (const element of lab.querySelectorAll(".table-frame, .table-frame > table")) {
      observer.observe(element);
    }
  };
}

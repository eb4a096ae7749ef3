// Creates and positions the preview card.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";

const GAP_PX = 8;
const MARGIN_PX = 12;

/** Put `card` in the viewport: below `link` if it fits or has more space there, else above. */
function positionCard(card, link) {
  const { left, top, bottom } = link.getBoundingClientRect();
  const barBottom = document.querySelector(".bar")?.getBoundingClientRect().bottom ?? 0;
  const spaceAbove = top - Math.max(barBottom, 0) - GAP_PX - MARGIN_PX;
  const spaceBelow = innerHeight - bottom - GAP_PX - MARGIN_PX;
  const isBelow = card.offsetHeight <= spaceBelow || spaceBelow >= spaceAbove;
  card.style.maxHeight = `${isBelow ? spaceBelow : spaceAbove}px`;
  const maxLeft = document.documentElement.clientWidth - card.offsetWidth - MARGIN_PX;
  card.style.left = `${scrollX + Math.max(MARGIN_PX, Math.min(left - 48, maxLeft))}px`;
  card.style.top = `${scrollY + (isBelow ? bottom + GAP_PX : top - GAP_PX - card.offsetHeight)}px`;
}

/** Show `content` beside `link`, and return the function that removes it. */
export function showCard(link, content) {
  // Not a tab stop: the focus is already on a link with the same target.
  const attributes = { class: "preview-link", href: link.href, tabindex: -1 };
  const targetLink = createElement("a", attributes, translate("page.preview_open"));
  const card = createElement("div", { class: "preview", role: "tooltip" }, content, targetLink);
  content.id = "preview-content";
  document.body.append(card);
  positionCard(card, link);
  link.setAttribute("aria-describedby", content.id);
  return () => {
    card.remove();
    link.removeAttribute("aria-describedby");
  };
}

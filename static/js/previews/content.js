// The content of a reference's preview: a non-interactive clone of its target.

import { createElement } from "../dom/element.js";
import { fetchDocument, findAnchor, isSiblingPage } from "../navigation/documents.js";

const NO_PREVIEW_SELECTOR = "h1, h2, h3, h4, sup, a, form, details, [data-simulator], [data-cell]";
const OMITTED_SELECTOR = "details, [data-written], .cell-bar, .cell-notes, [role=doc-backlink]";

const isOnThisPage = (link) =>
  link.origin === location.origin && link.pathname === location.pathname;

export const mayHavePreview = (link) =>
  link.hash.length > 1 && !link.search && (isOnThisPage(link) || isSiblingPage(link));

/** Clone `target`: a glossary term with its definitions, a footnote without its list marker. */
function cloneTarget(target) {
  if (target.matches("dt")) {
    const list = target.closest("dl").cloneNode();
    list.append(target.cloneNode(true));
    for (let dd = target.nextElementSibling; dd?.matches("dd"); dd = dd.nextElementSibling) {
      list.append(dd.cloneNode(true));
    }
    return list;
  }
  if (!target.matches("li")) return target.cloneNode(true);
  return createElement("div", {}, ...target.cloneNode(true).childNodes);
}

/** Resolve to the element to show for `link`, or to null if its target has no preview. */
export async function loadPreviewContent(link) {
  const ownerDocument = isOnThisPage(link) ? document : await fetchDocument(link);
  const target = ownerDocument && findAnchor(ownerDocument, link);
  if (!target || target.matches(NO_PREVIEW_SELECTOR)) return null;
  const { lang } = target.closest("[lang]");
  const prose = createElement("div", { class: "prose", lang }, cloneTarget(target));
  for (const element of prose.querySelectorAll(OMITTED_SELECTOR)) element.remove();
  if (prose.querySelector("button, input")) return null;
  for (const element of prose.querySelectorAll("[id]:not(svg *)")) element.removeAttribute("id");
  for (const innerLink of prose.querySelectorAll("a[href]")) {
    innerLink.setAttribute("href", new URL(innerLink.getAttribute("href"), link.href));
    innerLink.tabIndex = -1;
  }
  for (const image of prose.querySelectorAll("img")) {
    image.src = new URL(image.getAttribute("src"), link.href);
  }
  return prose;
}

// A folded list of the reader's work whose cell or problem is no longer in the book.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { setRecord } from "../progress/store.js";
import { createButton } from "./elements.js";

/** Show `orphans`, each `{id, text}` of a record of `kind`, at the end of the text in `root`. */
export function renderOrphanList(root, kind, title, orphans) {
  const previousList = root.querySelector(`[data-orphans=${kind}]`);
  const ids = JSON.stringify(orphans.map(({ id }) => id));
  if ((previousList?.dataset.ids ?? "[]") === ids) return;
  previousList?.remove();
  if (!orphans.length) return;
  const items = orphans.flatMap(({ id, text }) => [
    createElement("pre", { tabindex: 0 }, text),
    createButton("discard", translate("cell.discard"), "", () => setRecord(kind, id, null)),
  ]);
  const attributes = { class: "orphan-list no-print", "data-orphans": kind, "data-ids": ids };
  const list = createElement("details", attributes, createElement("summary", {}, title), ...items);
  list.open = Boolean(previousList?.open);
  (root.querySelector(".prose") ?? root).append(list);
  if (list.open) list.firstElementChild.focus();
}

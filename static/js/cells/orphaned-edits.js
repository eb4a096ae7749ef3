// The id of a cell without a label is a digest of its code, so changing the code orphans the
// reader's edit. Such an edit moves to the most similar cell of the book, or else is listed.

import { loadScript, translate } from "../page.js";
import { getStorage, setRecord, subscribe } from "../progress/store.js";
import { findSimilarCell } from "./edit-matching.js";
import { renderOrphanList } from "./orphan-list.js";

const GENERATED_ID = /^cell-[0-9a-f]{12}$/;

/** Recover orphaned edits now, and whenever one is imported. `cellsById` is this page's cells. */
export function watchOrphanedEdits(root, cellsById, signal) {
  const mayBeOrphaned = ({ kind, id }) =>
    kind === "code" && GENERATED_ID.test(id) && !cellsById.has(id);
  const listCandidates = () =>
    getStorage()
      .listRecords()
      .filter((record) => mayBeOrphaned(record) && record.value)
      .sort((a, b) => b.at - a.at);
  let isScheduled = false;

  function recoverEdits(cellIndex) {
    const bookIds = new Set(cellIndex.map(([id]) => id));
    const unmatched = [];
    for (const { id, value: text } of listCandidates().filter(({ id }) => !bookIds.has(id))) {
      const cellId = findSimilarCell(text, cellIndex);
      const cell = cellsById.get(cellId);
      if (cell && !cell.code.edited) {
        cell.replaceCode(text);
        if (cell.code.edited) cell.addNote("info", translate("cell.edit_moved"));
        if (getStorage().isPersistent) setRecord("code", id, null);
      } else if (cell || !cellId) {
        unmatched.push({ id, text });
      }
    }
    renderOrphanList(root, "code", translate("cell.orphans"), unmatched);
  }

  async function scheduleRecovery() {
    if (isScheduled) return;
    isScheduled = true;
    // If the index cannot be loaded, the records stay as they are for the next page view.
    await loadScript("cell-index").catch(() => {});
    isScheduled = false;
    if (self.eigenbookCellIndex && !signal.aborted) recoverEdits(self.eigenbookCellIndex);
  }

  if (listCandidates().length) scheduleRecovery();
  subscribe((change) => mayBeOrphaned(change) && scheduleRecovery(), signal);
}

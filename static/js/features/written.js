import { renderOrphanList } from "../cells/orphan-list.js";
import { getPageConfig, translate } from "../page.js";
import { getStorage, subscribe } from "../progress/store.js";
import { mountAnswerBox } from "../written/answer-box.js";
import { mountSolution } from "../written/solution.js";

// The id of a problem without a label has its chapter's slug and a digest of its text.
const GENERATED_ID = /^exr-(.+)-[0-9a-f]{12}(?:\.[a-z])?$/;

/** List this chapter's answers that have no box, because their problem has since been changed. */
function watchOrphanedAnswers(root, boxes, signal) {
  const slug = getPageConfig().slug.replace(/\s+/g, "-");
  const ids = new Set(boxes.map((box) => box.dataset.written));
  const labels = [...root.querySelectorAll("[data-problem]")].map(({ id }) => id);
  const isOrphan = ({ kind, id }) =>
    kind === "written" &&
    !ids.has(id) &&
    (id.match(GENERATED_ID)?.[1] === slug || labels.includes(id.replace(/\.[a-z]$/, "")));
  function renderOrphans() {
    const orphans = getStorage()
      .listRecords()
      .filter((record) => isOrphan(record) && record.value?.text)
      .map(({ id, value }) => ({ id, text: value.text }));
    renderOrphanList(root, "written", translate("written.orphans"), orphans);
  }
  renderOrphans();
  subscribe((change) => isOrphan(change) && renderOrphans(), signal);
}

export function mount(root, signal) {
  const boxes = [...root.querySelectorAll("[data-written]")];
  if (!boxes.length) return;
  for (const box of boxes) mountAnswerBox(box, signal);
  for (const solution of root.querySelectorAll("[data-solution]")) mountSolution(solution, signal);
  watchOrphanedAnswers(root, boxes, signal);
}

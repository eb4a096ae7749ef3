// The offline page: what is cached on this device, and the buttons that save and remove the book.

import { getPageConfig, translate } from "../page.js";
import { getUnavailableReason, sendRequest, updateWorker } from "./client.js";
import { runConcurrently } from "./concurrency.js";

// Saving continues across chapter changes, so this state outlives a page view.
const state = { manifest: {}, cachedPaths: [], isSaving: false, error: undefined };
let updateView = () => {};

async function loadInventory() {
  const { files: manifest, held: cachedPaths } = await sendRequest("inventory");
  Object.assign(state, { manifest, cachedPaths });
  updateView();
}

const isCached = (path) => state.cachedPaths.includes(path);

async function saveBook() {
  navigator.storage?.persist?.().catch(() => {});
  await updateWorker();
  await loadInventory();
  const missingPaths = Object.keys(state.manifest).filter((path) => !isCached(path));
  await runConcurrently(missingPaths, async (path) => {
    await sendRequest("save", path);
    if (!isCached(path)) state.cachedPaths.push(path);
    updateView();
  });
}

/** Await `action()`, then show the new inventory or the error. Does nothing during a save. */
async function runAction(action, isSaving = false) {
  if (state.isSaving) return;
  Object.assign(state, { isSaving, error: undefined });
  try {
    if (isSaving) updateView();
    await action();
    await loadInventory();
  } catch (error) {
    state.error = { kind: error.kind ?? "unsupported", file: error.file };
  }
  state.isSaving = false;
  updateView();
}

function sumMegabytes(paths) {
  return paths.reduce((sum, path) => sum + state.manifest[path].bytes, 0) / 1e6;
}

function renderPanel(panel) {
  const findElement = (selector) => panel.querySelector(selector);
  const paths = Object.keys(state.manifest);
  const [cachedMb, totalMb] = [sumMegabytes(state.cachedPaths), sumMegabytes(paths)];
  const sizes = { held: cachedMb.toFixed(1), total: totalMb.toFixed(1) };
  let status = state.cachedPaths.length === paths.length ? "whole" : "partial";
  if (state.isSaving) status = "saving";
  if (!paths.length) status = "unavailable";
  panel.dataset.state = status;

  const message = translate(`offline.${state.error?.kind ?? status}`, { ...sizes, ...state.error });
  // A screen reader announces the live region whenever its text is set.
  const liveRegion = findElement("[role=status]");
  if (liveRegion.textContent !== message) liveRegion.textContent = message;
  findElement("progress").value = totalMb && cachedMb / totalMb;
  findElement("[data-role=amount]").textContent = translate("offline.amount", sizes);
  // `disabled` would remove the keyboard focus from the button that was just pressed.
  findElement("[data-action=save]").setAttribute("aria-disabled", status !== "partial");
  findElement("[data-action=remove]").setAttribute("aria-disabled", state.isSaving || !cachedMb);
  for (const button of panel.querySelectorAll("button")) button.disabled = false;
  for (const row of panel.querySelectorAll("[data-path]")) row.hidden = !isCached(row.dataset.path);
  findElement("[data-role=kept]").hidden = !findElement("[data-path]:not([hidden])");
}

export function mountPanel(panel, signal) {
  updateView = () => signal.aborted || renderPanel(panel);
  // The worker serves this page as the fallback for a page that is not cached.
  const requestedSlug = location.pathname.split("/").at(-1).replace(".html", "");
  panel.querySelector("[data-role=absent]").hidden = requestedSlug === getPageConfig().slug;
  const unavailableReason = getUnavailableReason();
  if (unavailableReason) {
    state.error = { kind: unavailableReason };
    return updateView();
  }
  panel.querySelector("[data-action=save]").onclick = () => runAction(saveBook, true);
  panel.querySelector("[data-action=remove]").onclick = () =>
    runAction(() => sendRequest("remove"));
  if (state.isSaving) updateView();
  else runAction(() => {});
}

/** Show the files that the worker has cached since the panel was rendered. */
export async function refreshPanel() {
  if (!state.isSaving && document.querySelector("[data-role=offline]")) await loadInventory();
}

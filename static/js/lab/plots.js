// A plot's tooltip and picked row, controlled by the pointer or the keyboard, and its downloads.

import { downloadFile } from "../dom/download.js";
import { rasterizeSvg, serializeSvg } from "./export.js";

const INDEX_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/**
 * Return a function that clears the tooltip. `queryPython(functionName, ...args)` resolves to a
 * point's JSON, or to false while Python is busy.
 */
export function mountPlot(figure, queryPython, signal) {
  const addListener = (target, type, listener) =>
    target.addEventListener(type, listener, { signal });
  const plotName = figure.dataset.picture;
  const plot = figure.querySelector(".lab-plot");
  const highlight = plot.querySelector(".lab-highlight");
  const tooltip = plot.querySelector(".lab-tooltip");
  const actions = plot.querySelector(".lab-point-actions");
  let pointIndex = -1;
  let latestQuery;
  let isQuerying = false;

  /** With `isPicked`, a row's tooltip gets buttons and no longer follows the pointer. */
  function showPoint(point, isPicked) {
    if (actions.contains(document.activeElement)) plot.focus({ preventScroll: true });
    actions.innerHTML = (isPicked && point?.actions) || "";
    highlight.hidden = !point;
    tooltip.textContent = point?.text ?? "";
    if (!point) return;
    pointIndex = point.index;
    plot.style.setProperty("--left", `${100 * point.left}%`);
    plot.style.setProperty("--top", `${100 * point.top}%`);
  }

  // At most one query is in flight. Of those that arrive meanwhile, only the latest is sent.
  async function requestPoint(isPicked, functionName, ...args) {
    latestQuery = { isPicked, call: [functionName, plotName, ...args] };
    if (isQuerying) return;
    isQuerying = true;
    let sentQuery;
    while (latestQuery && sentQuery !== latestQuery) {
      sentQuery = latestQuery;
      const response = await queryPython(...sentQuery.call);
      if (latestQuery) showPoint(response ? JSON.parse(response) : undefined, sentQuery.isPicked);
    }
    isQuerying = false;
  }

  function clearTooltip() {
    latestQuery = undefined;
    showPoint();
  }

  function requestNearestPoint({ clientX, clientY }, isPicked) {
    const { left, top, width, height } = plot.getBoundingClientRect();
    const position = [(clientX - left) / width, (clientY - top) / height];
    requestPoint(isPicked, "find_nearest_point", ...position);
  }

  const hasPick = () => actions.hasChildNodes() || (isQuerying && latestQuery?.isPicked);
  addListener(plot, "pointermove", (event) => hasPick() || requestNearestPoint(event, false));
  addListener(plot, "click", (event) => {
    if (!event.target.closest("button")) requestNearestPoint(event, true);
  });
  addListener(plot, "pointerleave", (event) => {
    if (event.pointerType !== "touch" && !hasPick()) clearTooltip();
  });
  // Safari does not focus a clicked button, so the plot would lose the pick before the click.
  addListener(actions, "mousedown", (event) => event.preventDefault());
  addListener(plot, "focusout", (event) => plot.contains(event.relatedTarget) || clearTooltip());
  addListener(plot, "keydown", (event) => {
    if (event.key === "Escape") clearTooltip();
    if (event.key === "Enter" && event.target === plot && !highlight.hidden) {
      requestPoint(true, "get_point", pointIndex);
    }
    if (!(event.key in INDEX_STEPS)) return;
    event.preventDefault();
    pointIndex += INDEX_STEPS[event.key];
    requestPoint(false, "get_point", pointIndex);
  });
  addListener(figure.querySelector("[data-action=download-picture]"), "click", () =>
    downloadFile(`pca-${plotName}.svg`, serializeSvg(plot.querySelector("svg")), "image/svg+xml"),
  );
  addListener(figure.querySelector("[data-action=download-png]"), "click", async () =>
    downloadFile(`pca-${plotName}.png`, await rasterizeSvg(plot.querySelector("svg")), "image/png"),
  );
  return clearTooltip;
}

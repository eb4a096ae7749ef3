// The search dialog, opened by its button or by "/". The index loads on first use.

import { createElement } from "../dom/element.js";
import { getPageConfig, loadScript, resolveUrl, translate } from "../page.js";

const LOADING_MESSAGE_DELAY_MS = 150;

let searchPromise;

function loadSearch() {
  searchPromise ??= Promise.all([loadScript("search"), loadScript("search-index")]).then(
    () => self.eigenbookCreateSearch(self.eigenbookSearchEntries),
    (error) => {
      searchPromise = undefined;
      throw error;
    },
  );
  return searchPromise;
}

const renderHighlights = (parts) =>
  parts.map((part, index) => (index % 2 ? createElement("mark", {}, part) : part));

function renderHit(hit) {
  const link = createElement(
    "a",
    { href: resolveUrl(`${getPageConfig().language}/${hit.url}`) },
    createElement("small", {}, hit.chapter),
    createElement("strong", {}, ...renderHighlights(hit.title)),
    createElement("span", {}, ...renderHighlights(hit.snippet)),
  );
  return createElement("li", {}, link);
}

function formatSummary(query, { total, hits }) {
  if (!query) return "";
  if (total > hits.length) return translate("page.search_best", { n: total, shown: hits.length });
  return translate(`page.search_${["none", "one"][total] ?? "many"}`, { n: total, query });
}

const isTyping = (target) =>
  target.isContentEditable ||
  target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox])");

export function mount(_root, signal) {
  const dialog = document.querySelector("dialog.search");
  if (!dialog) return;
  const input = dialog.querySelector("input");
  const status = dialog.querySelector("[role=status]");
  const results = dialog.querySelector("[data-role=search-results]");
  const addListener = (target, type, listener) =>
    target.addEventListener(type, listener, { signal });

  async function updateResults() {
    const loadingTimer = setTimeout(
      () => status.replaceChildren(translate("page.search_loading")),
      LOADING_MESSAGE_DELAY_MS,
    );
    try {
      const search = await loadSearch();
      const query = input.value.trim();
      const searchResult = search(query);
      results.replaceChildren(...searchResult.hits.map(renderHit));
      results.scrollTop = 0;
      status.textContent = formatSummary(query, searchResult);
    } catch (error) {
      status.textContent = error.message;
    } finally {
      clearTimeout(loadingTimer);
    }
  }

  function openDialog() {
    if (!dialog.open) dialog.showModal();
    input.focus();
    input.select();
    updateResults();
  }

  function moveFocus(offset) {
    const tabStops = [input, ...results.querySelectorAll("a")];
    tabStops.at((tabStops.indexOf(document.activeElement) + offset) % tabStops.length).focus();
  }

  const keyHandlers = {
    ArrowDown: () => moveFocus(1),
    ArrowUp: () => moveFocus(-1),
    Escape: () => dialog.close(),
    Enter: () => updateResults().then(() => results.querySelector("a")?.click()),
  };

  addListener(document.querySelector("[data-action=search]"), "click", openDialog);
  addListener(document, "keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping(event.target)) return;
    event.preventDefault();
    openDialog();
  });
  addListener(input, "input", updateResults);
  addListener(dialog, "keydown", (event) => {
    // Safari ends a composition before the keydown that ends it, which then has only keyCode 229.
    if (event.isComposing || event.keyCode === 229 || !keyHandlers[event.key]) return;
    if (event.key === "Enter" && event.target !== input) return;
    event.preventDefault();
    keyHandlers[event.key]();
  });
  addListener(dialog, "click", ({ target, ctrlKey, metaKey }) => {
    if (ctrlKey || metaKey) return;
    if (target === dialog || target.closest("a, [data-action=close]")) dialog.close();
  });
}

// Fetches other pages of this build and language, ahead of a click or for a preview.

import { getPageConfig, resolveUrl } from "../page.js";

const CACHE_TTL_MS = 30_000;
const MAX_CACHED_PAGE_COUNT = 4;
const pageCache = new Map();

/** Return whether `url` (a URL or a link) is a page that can be fetched and shown in this tab. */
export function isSiblingPage(url) {
  const directory = new URL(resolveUrl(`${getPageConfig().language}/`));
  return (
    location.protocol.startsWith("http") &&
    url.origin === directory.origin &&
    url.pathname.startsWith(directory.pathname) &&
    /^(?!print\.html)[^/]+\.html$/.test(url.pathname.slice(directory.pathname.length))
  );
}

async function fetchHtml(url) {
  try {
    const response = await fetch(url);
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

/** Resolve to the page's HTML, or to null if the request fails. */
export function prefetchPage({ origin, pathname }) {
  if (!(pageCache.get(pathname)?.expiresAt > performance.now())) {
    const html = fetchHtml(origin + pathname);
    pageCache.delete(pathname);
    pageCache.set(pathname, { html, expiresAt: performance.now() + CACHE_TTL_MS });
    if (pageCache.size > MAX_CACHED_PAGE_COUNT) pageCache.delete(pageCache.keys().next().value);
    html.then((text) => text ?? pageCache.delete(pathname));
  }
  return pageCache.get(pathname).html;
}

/** Resolve to a new Document for `url`, or to null if the request fails or the build differs. */
export async function fetchDocument(url) {
  const page = new DOMParser().parseFromString((await prefetchPage(url)) ?? "", "text/html");
  const config = JSON.parse(page.getElementById("page-data")?.textContent ?? "{}");
  const isCompatible = ["book", "build_id", "language"].every(
    (key) => config[key] === getPageConfig()[key],
  );
  if (!isCompatible || !page.getElementById("page")) return null;
  for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
  return page;
}

/** Return the element of `ownerDocument` whose id is the URL's fragment, if any. */
export function findAnchor(ownerDocument, { hash }) {
  try {
    return ownerDocument.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return null; // invalid percent-encoding
  }
}

// The service worker. Pages come from the server while it responds, and otherwise from the cache.
// The cache switches to a new build only after every file that it needs has been downloaded.

import {
  activateBuild,
  cacheFile,
  clearCache,
  findPath,
  listCachedPaths,
  manifest,
  paths,
  readActiveManifest,
  readFile,
  storeFile,
} from "../offline/cache.js";
import { runConcurrently } from "../offline/concurrency.js";

const NETWORK_TIMEOUT_MS = 3000; // applies only when the cache has the file
const DIGEST_PATTERN = /-[0-9a-f]{12}(?=\.\w+$)/;
const isPage = (path) => path.endsWith(".html");
const isFallbackPage = (path) => /^[^/]+\/offline\.html$/.test(path);
const isImmutable = (path) => DIGEST_PATTERN.test(path) && !isPage(path);
const removeDigest = (path) => path.replace(DIGEST_PATTERN, "");
const ignoreError = () => {};

/** Return the paths that this build needs to replace what is cached of the active build. */
async function listUpdatePaths() {
  const activeManifest = await readActiveManifest();
  const cachedPaths = await listCachedPaths(activeManifest);
  if (!cachedPaths.length) return [];
  if (cachedPaths.length === Object.keys(activeManifest).length) return paths;
  const cachedNames = new Set(cachedPaths.map(removeDigest));
  return paths.filter((path) => {
    if (path in activeManifest) return cachedPaths.includes(path);
    // Any page may use a new image, font or data file. A Python archive only replaces its
    // earlier version.
    return /^runtime\/[^/]+$/.test(path) ? cachedNames.has(removeDigest(path)) : !isPage(path);
  });
}

async function installBuild() {
  await runConcurrently(await listUpdatePaths(), cacheFile);
  await self.skipWaiting();
}

self.addEventListener("install", (event) => event.waitUntil(installBuild()));

self.addEventListener("activate", (event) => {
  event.waitUntil(activateBuild().finally(() => self.clients.claim()));
});

async function getResponse(event, path) {
  const cachedResponse = readFile(path);
  if ((isImmutable(path) || !navigator.onLine) && (await cachedResponse)) return cachedResponse;
  const networkResponse = fetch(event.request);
  if (await cachedResponse) {
    const timeout = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS));
    const response = await Promise.race([networkResponse.catch(ignoreError), timeout]);
    return response?.status < 500 ? response : cachedResponse;
  }
  try {
    const response = await networkResponse;
    event.waitUntil(storeFile(path, response.clone()).catch(ignoreError));
    return response;
  } catch {
    const fallbackPath =
      event.request.mode === "navigate" && path.replace(/[^/]+$/, "offline.html");
    return (fallbackPath in manifest && (await readFile(fallbackPath))) || Response.error();
  }
}

self.addEventListener("fetch", (event) => {
  const path = event.request.method === "GET" && findPath(event.request.url);
  if (event.request.headers.get("Accept") === "application/wasm") {
    // The decompressed interpreter, which python/downloads.js has put in a cache.
    event.respondWith(caches.match(event.request.url).then((cached) => cached ?? new Response()));
  } else if (path) event.respondWith(getResponse(event, path));
});

/** WebKit, at least in a private window, sends an `only-if-cached` request to the server. */
async function supportsOnlyIfCached() {
  const options = { cache: "only-if-cached", mode: "same-origin" };
  return !(await fetch(`${location.href}?never-cached`, options).catch(ignoreError))?.ok;
}

/** Cache the `urls` that a page loaded, and Python too if this worker did not see its requests. */
async function cachePageResources({ urls, unseen: hasUnseenRequests }) {
  const usedPaths = new Set([
    ...urls.map(findPath).filter(Boolean),
    ...paths.filter(isFallbackPage),
  ]);
  await runConcurrently(usedPaths, (path) => cacheFile(path).catch(ignoreError));
  if (!hasUnseenRequests || !(await supportsOnlyIfCached())) return;
  // Read the HTTP cache only, so that Python is never downloaded a second time.
  const pythonPaths = paths.filter((path) => /^runtime\/|-worker-/.test(path));
  await runConcurrently(pythonPaths, (path) =>
    cacheFile(path, ["only-if-cached"]).catch(ignoreError),
  );
}

// During an update, a page of one release talks to the worker of another. The request names and the
// keys of the requests and replies must therefore stay the same.
const requestHandlers = {
  inventory: async () => ({ files: manifest, held: await listCachedPaths() }),
  save: cacheFile,
  remove: clearCache,
  adopt: cachePageResources,
};

function serializeError({ name, file }) {
  if (file) return { kind: "differs", file };
  return { kind: name === "QuotaExceededError" ? "full" : "unreachable" };
}

self.addEventListener("message", (event) => {
  const [name, argument] = event.data;
  const sendReply = (message) => event.ports[0].postMessage(message);
  event.waitUntil(
    requestHandlers[name](argument).then(
      (result) => sendReply({ result }),
      (error) => sendReply({ trouble: serializeError(error) }),
    ),
  );
});

// The service worker's cache of the site. A file's key is its URL and its digest, so two builds
// share their common files, and neither can be served a file of the other.
//
// The cache name, the keys and the record are a stored format, which every later release must read:
// see tests/fixtures/formats/v1/offline-cache.json.

/** {path: {digest, bytes}} for this worker's build, from site/service_worker.py. */
export const manifest = self.eigenbookFiles;
export const paths = Object.keys(manifest);

const rootUrl = self.registration.scope;
const CACHE_NAME = `eigenbook-offline ${rootUrl}`;
const RECORD_KEY = `${rootUrl}?record`; // {version, files}: the manifest of the active build
const RECORD_VERSION = 1;
const BASE_TIMEOUT_MS = 20_000;
const MIN_BYTES_PER_MS = 20;

const openCache = () => caches.open(CACHE_NAME);
const getUrl = (path) => new URL(path.split("/").map(encodeURIComponent).join("/"), rootUrl).href;
const getKey = (path, files = manifest) => `${getUrl(path)}?${files[path].digest}`;

/** Return the path in `manifest` that `url` refers to, if any. */
export function findPath(url) {
  try {
    const [decodedUrl, decodedRoot] = [url.split(/[?#]/)[0], rootUrl].map(decodeURIComponent);
    const path =
      decodedUrl.slice(decodedRoot.length) + (decodedUrl.endsWith("/") ? "index.html" : "");
    return decodedUrl.startsWith(decodedRoot) && Object.hasOwn(manifest, path) ? path : undefined;
  } catch {
    return undefined; // invalid percent-encoding
  }
}

export const readFile = (path) =>
  caches.match(getKey(path), { cacheName: CACHE_NAME }).catch(() => undefined);

/** Return the paths of the manifest `files` that are in the cache. */
export async function listCachedPaths(files = manifest) {
  const keys = new Set((await (await openCache()).keys()).map(({ url }) => url));
  return Object.keys(files).filter((path) => keys.has(getKey(path, files)));
}

/** Store `response` if its digest is that of `path` in `manifest`. Return whether it was stored. */
export async function storeFile(path, response) {
  if (!response.ok) return false;
  const body = await response.arrayBuffer();
  const digest = new DataView(await crypto.subtle.digest("SHA-256", body)).getBigUint64(0);
  if (digest !== BigInt(`0x${manifest[path].digest}`)) return false;
  await (await openCache()).put(getKey(path), new Response(body, { headers: response.headers }));
  return true;
}

/** Fetch and store `path` unless it is cached, trying each of the HTTP `cacheModes` in order. */
export async function cacheFile(path, cacheModes = ["force-cache", "reload"]) {
  if (await readFile(path)) return;
  const timeoutMs = BASE_TIMEOUT_MS + Math.ceil(manifest[path].bytes / MIN_BYTES_PER_MS);
  for (const cache of cacheModes) {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(getUrl(path), { cache, signal, mode: "same-origin" });
    if (await storeFile(path, response)) return;
  }
  throw Object.assign(new Error(`${path} does not match its digest`), { file: path });
}

/** Return the manifest of the active build, which an installing worker is about to replace. */
export async function readActiveManifest() {
  const record = await (await (await openCache()).match(RECORD_KEY))?.json();
  return record?.version === RECORD_VERSION ? record.files : {};
}

/** Record this build as the active one, and delete the files of other builds. */
export async function activateBuild() {
  const cache = await openCache();
  const keys = new Set([RECORD_KEY, ...paths.map((path) => getKey(path))]);
  for (const request of await cache.keys()) {
    // An installing worker has files in this cache too, and prunes it when it activates.
    if (!keys.has(request.url) && !self.registration.installing) await cache.delete(request);
  }
  const record = { version: RECORD_VERSION, files: manifest };
  await cache.put(RECORD_KEY, new Response(JSON.stringify(record)));
}

export async function clearCache() {
  await caches.delete(CACHE_NAME);
  await activateBuild();
}

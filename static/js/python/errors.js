// Converts a worker's failure, {kind, file, cause}, to an Error with a message for the reader.

import { resolveUrl, translate } from "../page.js";

const FETCH_TIMEOUT_MS = 5000;

const fetchWithTimeout = (url, cache) =>
  fetch(url, { cache, signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });

/** Whether the server's copy of this page no longer names a file that the loaded page needs. */
async function isRedeployed() {
  const pageData = document.getElementById("page-data").textContent;
  const response = await fetchWithTimeout(location.href, "no-cache");
  const deployedHtml = await response.text();
  const fileNames = pageData.match(/[\w-]+\.(bin|js)(?=")/g);
  return (
    response.ok &&
    deployedHtml.includes("page-data") &&
    fileNames.some((fileName) => !deployedHtml.includes(fileName))
  );
}

/**
 * Return the failure kind for the script `file`, whose error event gives no cause.
 * The request also replaces a corrupt copy in the HTTP cache.
 */
async function diagnoseScriptFailure(file) {
  const response = await fetchWithTimeout(resolveUrl(file), "reload");
  await response.arrayBuffer();
  return response.ok ? "damaged" : "missing";
}

export async function createRuntimeError({ kind, file, cause }) {
  if (kind === "python") return Object.assign(new Error(cause), { kind });
  if (kind === "script") kind = await diagnoseScriptFailure(file).catch(() => "offline");
  if (kind === "missing" && (await isRedeployed().catch(() => false))) kind = "redeployed";
  return Object.assign(new Error(translate(`runtime.${kind}`, { file, cause })), { kind });
}

// The page's client of the service worker. A rejection's `kind` is a label key in offline.toml.

import { resolveUrl } from "../page.js";

const WORKER_PATH = "service-worker.js";

/** Return the label key of the reason why this page cannot be cached, if there is one. */
export function getUnavailableReason() {
  if (location.protocol === "file:") return "from_disk";
  if (document.querySelector("script[data-preview]")) return "preview";
  if (window.top !== window) return "framed";
  if (!isSecureContext) return "insecure";
  try {
    return navigator.serviceWorker && window.caches ? undefined : "unsupported";
  } catch {
    return "unsupported"; // reading these properties throws in a sandboxed page
  }
}

/** Resolve when the new worker of `registration`, if any, has activated or failed to install. */
function waitForInstallation(registration) {
  const worker = registration.installing ?? registration.waiting;
  return new Promise((resolve) => {
    const checkState = () =>
      ["activated", "redundant", undefined].includes(worker?.state) && resolve();
    worker?.addEventListener("statechange", checkState);
    checkState();
  });
}

/** Return this book's registration, ignoring that of a site in a parent directory. */
async function findRegistration() {
  const registration = await navigator.serviceWorker.getRegistration(resolveUrl());
  return registration?.scope === resolveUrl() ? registration : undefined;
}

/** Unregister the worker of a site that was served from this URL before. */
export async function unregisterWorker() {
  await (await findRegistration())?.unregister();
}

async function registerWorker() {
  const existingRegistration = await findRegistration();
  if (existingRegistration?.active) return existingRegistration;
  const registration = await navigator.serviceWorker.register(resolveUrl(WORKER_PATH));
  await waitForInstallation(registration);
  return registration;
}

/** Return whether this book's service worker handles this page's requests. */
export const isControlled = () =>
  !getUnavailableReason() &&
  navigator.serviceWorker.controller?.scriptURL === resolveUrl(WORKER_PATH);

/** Register the service worker, and call `onControlled` when it takes control of this page. */
export function waitUntilControlled(onControlled) {
  if (getUnavailableReason()) return;
  const { serviceWorker } = navigator;
  serviceWorker.addEventListener("controllerchange", () => isControlled() && onControlled(), {
    once: true,
  });
  registerWorker().catch(() => {});
}

/** Install the server's newest build, if it has one and can be reached. */
export async function updateWorker() {
  const registration = await registerWorker();
  await registration.update().catch(() => {});
  await waitForInstallation(registration);
}

/** Call `requestHandlers[name](argument)` in entries/offline.js, and return its result. */
export async function sendRequest(name, argument) {
  const worker = (await registerWorker().catch(() => {}))?.active;
  if (!worker) throw { kind: "unsupported" };
  const { port1, port2 } = new MessageChannel();
  const listenerController = new AbortController();
  const { result, trouble: error } = await new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    // A worker that has been replaced never replies, so the request goes to the new one.
    const retryIfReplaced = () =>
      worker.state === "redundant" && resolve({ result: sendRequest(name, argument) });
    worker.addEventListener("statechange", retryIfReplaced, { signal: listenerController.signal });
    worker.postMessage([name, argument], [port2]);
  });
  listenerController.abort();
  port1.close();
  if (error) throw error;
  return result;
}

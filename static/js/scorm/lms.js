// Wrap the SCORM 1.2 run-time API, so that a failed call throws an LmsError.

const PROBE_TIMEOUT_MS = 10_000;
const TIMER_RESOLUTION_MS = 1;

export class LmsError extends Error {}

/** Return whether the server of the launch page, which has the API's origin, responds. */
export async function isServerReachable() {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    await (await fetch(location.href, { cache: "no-store", signal })).blob();
    return true;
  } catch {
    return false;
  }
}

function findApiWindow(startFrame) {
  for (let frame = startFrame; frame; frame = frame.parent === frame ? null : frame.parent) {
    try {
      if (frame.API?.LMSInitialize) return frame;
    } catch {
      // A cross-origin frame; an ancestor may still have the API.
    }
  }
  return undefined;
}

export class Lms {
  #api;
  #window;

  /** Return the LMS that launched this window, in a frame or a pop-up, if there is one. */
  static findInstance() {
    const apiWindow = findApiWindow(window) ?? findApiWindow(top.opener);
    return apiWindow && new Lms(apiWindow);
  }

  constructor(apiWindow) {
    this.#api = apiWindow.API;
    this.#window = apiWindow;
  }

  initialize() {
    try {
      this.#callMethod("LMSInitialize", "");
    } catch (error) {
      // The API is still initialised if this frame was reloaded without LMSFinish.
      if (!this.getOptional("cmi.core.student_id")) throw error;
    }
  }

  get(element) {
    const value = this.#api.LMSGetValue(element);
    if (Number(this.#api.LMSGetLastError()) !== 0) throw this.#createError(element);
    return String(value ?? "");
  }

  /** Return the value of `element`, or undefined if the LMS does not implement it. */
  getOptional(element) {
    try {
      return this.get(element);
    } catch {
      return undefined;
    }
  }

  set(element, value) {
    this.#callMethod("LMSSetValue", element, String(value));
  }

  commit() {
    this.#callMethod("LMSCommit", "");
  }

  /**
   * Commit, and resolve to false if the request is found to have failed. Moodle then queues a
   * beacon and returns "true", so check the network and the API window's resource timing.
   */
  async commitAndVerify() {
    const requests = [];
    const observer = new this.#window.PerformanceObserver((list) =>
      requests.push(...list.getEntries()),
    );
    observer.observe({ type: "resource" });
    try {
      const startTime = this.#window.performance.now();
      this.commit();
      const endTime = this.#window.performance.now();
      const isFailedCommit = (request) =>
        request.initiatorType === "xmlhttprequest" &&
        request.responseStatus === 0 &&
        request.startTime >= startTime - TIMER_RESOLUTION_MS &&
        request.startTime <= endTime;
      const isReachable = await isServerReachable();
      return isReachable && ![...requests, ...observer.takeRecords()].some(isFailedCommit);
    } finally {
      observer.disconnect();
    }
  }

  finish() {
    this.#callMethod("LMSFinish", "");
  }

  #callMethod(method, ...values) {
    let result;
    try {
      result = this.#api[method](...values);
    } catch (error) {
      throw new LmsError(`${method}: ${error?.message ?? error}`);
    }
    if (String(result) !== "true") throw this.#createError(values[0] || method);
  }

  #createError(subject) {
    const code = String(this.#api.LMSGetLastError());
    return new LmsError(
      code === "0" ? subject : `${subject}: ${this.#api.LMSGetErrorString(code)}`,
    );
  }
}

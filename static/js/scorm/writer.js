// Write values to the LMS, and keep each one until its commit is confirmed.
//
// Moodle commits only the values that have changed, and marks them as sent before the request. So
// after a failure each pending value is committed as a placeholder first, and then as itself.

import { isServerReachable, LmsError } from "./lms.js";

/** A commit returned "true", but its request did not reach the server. */
export class NetworkError extends LmsError {}

/** Return a valid value that differs from `value`, and does no harm if it is the last to arrive. */
function createPlaceholder(element, value) {
  if (element.startsWith("cmi.core.score.")) return Math.abs(value - 0.001).toFixed(3);
  switch (element.split(".").at(-1)) {
    case "lesson_status":
      return value === "incomplete" ? "browsed" : "incomplete";
    case "exit":
      return "";
    case "suspend_data":
    case "lesson_location":
      return `${value} `; // the next launch trims these
    case "type":
      return "performance";
    case "result":
      return "unanticipated";
    default:
      return `${value}_`; // not a space: the server would find "1" equal to "1 ", and keep that
  }
}

export class LmsWriter {
  #lms;
  #latestValues;
  #pendingValues = new Map(); // in insertion order, which interactions require
  #queue = Promise.resolve();

  /**
   * `storedValues` are the LMS's values at launch, by element. They are not written again, unless
   * `hasFailed` says that the API may hold values that the server lacks.
   */
  constructor(lms, storedValues, hasFailed) {
    this.#lms = lms;
    this.#latestValues = new Map(hasFailed ? [] : Object.entries(storedValues));
    this.hasFailed = hasFailed;
  }

  get #hasPendingValues() {
    return this.#pendingValues.size > 0;
  }

  /** Add to the next commit each of `values`, an object by element, that has changed. */
  stageValues(values) {
    for (const [element, value] of Object.entries(values)) {
      if (this.#latestValues.get(element) === String(value)) continue;
      this.#latestValues.set(element, String(value));
      this.#pendingValues.set(element, String(value));
    }
  }

  /** Commit the pending values, after any earlier call. Rejects with an LmsError. */
  flush() {
    const flushNext = () => this.#deliverValues();
    this.#queue = this.#queue.then(flushNext, flushNext);
    return this.#queue;
  }

  /** Commit the pending values without confirmation, because the page is unloading. */
  flushSync() {
    if (!this.#hasPendingValues) return;
    this.#setValues(this.#pendingValues);
    this.#lms.commit();
  }

  async #deliverValues() {
    if (!this.#hasPendingValues) return;
    // Moodle commits by beacon while it is hidden, and two beacons may arrive in either order.
    const isResending = this.hasFailed && (await isServerReachable()) && !document.hidden;
    const isComplete = isResending || !this.hasFailed;
    const values = new Map(this.#pendingValues);
    try {
      // A lost placeholder is sent again as a beacon, which may arrive after the true value.
      const havePlaceholdersArrived = isResending ? this.#commitPlaceholders(values) : true;
      const setError = this.#setValues(values);
      const hasArrived = await this.#lms.commitAndVerify();
      if (setError) throw setError;
      const isDelivered = hasArrived && isComplete && (await havePlaceholdersArrived);
      if (!isDelivered) throw new NetworkError("LMSCommit");
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
    this.hasFailed = false;
    for (const [element, value] of values) {
      if (this.#pendingValues.get(element) === value) this.#pendingValues.delete(element);
    }
  }

  /** Commit at once, and resolve to false if the request was lost. */
  async #commitPlaceholders(values) {
    this.#setValues([...values].map(([name, value]) => [name, createPlaceholder(name, value)]));
    try {
      return await this.#lms.commitAndVerify();
    } catch {
      return true; // a rejected commit is not repeated, and its values still count as changed
    }
  }

  /** Attempt every write, and return the first error. Interactions are optional in SCORM 1.2. */
  #setValues(values) {
    let firstError;
    for (const [element, value] of values) {
      try {
        this.#lms.set(element, value);
      } catch (error) {
        if (!element.startsWith("cmi.interactions.")) firstError ??= error;
      }
    }
    return firstError;
  }
}

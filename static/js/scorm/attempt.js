// Find the progress that this browser holds for the LMS's current attempt.
//
// SCORM 1.2 does not number attempts, so each gets a random id, which the suspend data holds and
// which is part of the storage scope. An LMS without data is either in a new attempt, or has not
// received a commit yet. The state {id, isStored, hasFailed} in localStorage tells these apart.

import { resolveUrl } from "../page.js";
import { isStorageOfBook } from "../progress/identity.js";
import { findStoredCopies, ProgressStorage } from "../progress/storage.js";
import { VERSION_1_ATTEMPT_ID } from "./suspend-v1.js";

/** Remove from `path` the revision number, which Moodle changes with each upload. */
const removeRevision = (path) => path.replace(/(\/mod_scorm\/\w+\/)\d+\//, "$1");

const createAttemptId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

export class LmsAttempt {
  #config;
  #studentId; // part of every scope, because students may share a browser
  #activity;
  #state;

  /**
   * `lmsAttemptId` is the id in the suspend data, if there is one. `isLmsEmpty` says whether the
   * LMS holds nothing for this attempt.
   */
  constructor(config, studentId, { lmsAttemptId, isLmsEmpty }) {
    this.#config = config;
    this.#studentId = studentId;
    this.#activity = removeRevision(`${new URL(resolveUrl()).pathname}#${studentId}`);
    const previous = this.#loadState();
    const version1Records = this.#findRecords((scope) => removeRevision(scope) === this.#activity);

    let id = lmsAttemptId;
    if (previous) id ??= isLmsEmpty && previous.isStored ? createAttemptId() : previous.id;
    else id ??= version1Records.length > 0 ? VERSION_1_ATTEMPT_ID : createAttemptId();
    this.storage = new ProgressStorage(config, this.#formatScope(id));

    if (previous?.id === id) {
      this.#state = previous;
      return;
    }
    if (id === VERSION_1_ATTEMPT_ID) this.storage.importRecords(version1Records);
    // Another computer started the attempt before any commit from this one had arrived.
    if (previous && !previous.isStored) {
      const previousScope = this.#formatScope(previous.id);
      this.storage.importRecords(this.#findRecords((scope) => scope === previousScope));
    }
    this.#saveState({ id, isStored: lmsAttemptId !== undefined, hasFailed: false });
  }

  get id() {
    return this.#state.id;
  }

  /** Whether the last commit from this browser failed. */
  get hasFailed() {
    return this.#state.hasFailed;
  }

  recordCommit(hasArrived) {
    const { id, isStored } = this.#state;
    // A window that was left open in an earlier attempt must not replace the current state.
    if ((this.#loadState()?.id ?? id) !== id) return;
    this.#saveState({ id, isStored: isStored || hasArrived, hasFailed: !hasArrived });
  }

  /** A random id needs no path, so progress survives an LMS that moves an updated package. */
  #formatScope(id) {
    return id === VERSION_1_ATTEMPT_ID
      ? `scorm:${this.#activity}#${id}`
      : `scorm:#${this.#studentId}#${id}`;
  }

  #findRecords(isCandidateScope) {
    const copies = findStoredCopies(this.#config, isCandidateScope, isStorageOfBook);
    return copies.flatMap(({ records }) => records);
  }

  get #stateKey() {
    return `eigenbook-scorm:${this.#activity}`;
  }

  #loadState() {
    try {
      const state = JSON.parse(localStorage.getItem(this.#stateKey));
      return typeof state?.id === "string" ? state : undefined;
    } catch {
      return undefined;
    }
  }

  #saveState(state) {
    this.#state = state;
    try {
      localStorage.setItem(this.#stateKey, JSON.stringify(state));
    } catch {
      // Without storage, all progress comes from the suspend data.
    }
  }
}

// One launch of a SCORM package: resume from the LMS, and report to it.
//
// The API shows the LMS's data as it was at launch, and the student may since have continued on
// another computer. So a session writes only what has changed in it, and only while that is recent.

import { getPageConfig } from "../page.js";
import { resolveAnswer } from "../progress/marks.js";
import { getQuestions } from "../progress/outline.js";
import { ProgressStorage } from "../progress/storage.js";
import { LmsAttempt } from "./attempt.js";
import { computeShortHash } from "./encoding.js";
import { getInteractionValues } from "./interactions.js";
import { LmsError } from "./lms.js";
import { computeResult } from "./result.js";
import { encodeProgress, formatSuspendData, parseSuspendData, restoreProgress } from "./suspend.js";
import { LmsWriter } from "./writer.js";

const MAX_LOCATION_LENGTH = 254; // of 255, because a placeholder is one character longer
const STALE_AFTER_MS = 15 * 60_000;

const LOCATION = "cmi.core.lesson_location";
const SCORE = "cmi.core.score.raw";
const STATUS = "cmi.core.lesson_status";

/** Progress could not be sent for so long that the LMS may hold later progress. */
export class StaleSessionError extends LmsError {}

const parseNumber = (text) => (text?.trim() ? Number(text) : undefined);

/** Format a duration as HH:MM:SS, where the hours may have more digits. */
function formatDuration(milliseconds) {
  const seconds = Math.max(0, milliseconds / 1000);
  const fields = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return fields.map((field) => String(Math.floor(field)).padStart(2, "0")).join(":");
}

export class ScormSession {
  #lms;
  #config = getPageConfig();
  #attempt;
  #writer;
  #isReadable; // false if the suspend data cannot be read, and so must not be overwritten
  #version1Entries;
  #masteryScore;
  #storedInteractionCount; // undefined if the LMS has no interactions
  #stagedBody;
  #result;
  #startTime = Date.now();
  #progressTime = Date.now();
  #activityTime = Date.now();

  constructor(lms) {
    this.#lms = lms;
    lms.initialize();
    const studentId = lms.get("cmi.core.student_id");
    const storedValues = Object.fromEntries(
      [LOCATION, SCORE, STATUS].map((element) => [element, lms.get(element)]),
    );
    const data = parseSuspendData(lms.get("cmi.suspend_data"));
    this.#isReadable = data !== undefined;
    this.#result = { score: parseNumber(storedValues[SCORE]), status: storedValues[STATUS] };
    this.#masteryScore = parseNumber(lms.getOptional("cmi.student_data.mastery_score"));
    this.#storedInteractionCount = parseNumber(lms.getOptional("cmi.interactions._count"));
    this.isPreview = lms.getOptional("cmi.core.lesson_mode") === "browse";

    if (this.isPreview) {
      this.storage = new ProgressStorage(this.#config, `scorm:#${studentId}#preview`);
      this.storage.clear();
    } else {
      const isLmsEmpty =
        this.#isReadable && !this.#result.score && lms.getOptional("cmi.core.entry") !== "resume";
      const lmsAttemptId = data?.attemptId;
      this.#attempt = new LmsAttempt(this.#config, studentId, { lmsAttemptId, isLmsEmpty });
      this.storage = this.#attempt.storage;
      this.#writer = new LmsWriter(lms, storedValues, this.#attempt.hasFailed);
      this.#writer.stageValues({ "cmi.core.exit": "suspend" });
      if (!this.#attempt.hasFailed) this.#stagedBody = data?.body;
    }

    if (data) this.#version1Entries = restoreProgress(data, this.storage, this.#config.practice);
    // Resumed records have new timestamps, so this hash links a student's progress files.
    if (studentId) this.storage.set("student", "learner", computeShortHash(studentId));
    if (!this.storage.get("student", "name")) {
      this.storage.set("student", "name", lms.get("cmi.core.student_name"));
    }
  }

  /** The LMS's bookmark as {language, slug, anchor}, if its chapter is in the package. */
  get bookmark() {
    const location = this.#lms.get(LOCATION).trim();
    const [, language, slug, anchor] = /^([^/]*)\/([^#]*)#(.*)$/.exec(location) ?? [];
    const exists =
      this.#config.languages.includes(language) &&
      this.#config.practice.some((chapter) => chapter.slug === slug);
    return exists ? { language, slug, anchor } : undefined;
  }

  /** Add the suspend data, the score, the status and the interactions to the next commit. */
  stageProgress() {
    const { practice, interactions, pass_mark: passMark } = this.#config;
    const questions = getQuestions(practice);
    const answers = interactions.map(({ label }) =>
      resolveAnswer(this.storage.get("answer", label), questions.get(label)),
    );
    this.#result = computeResult(
      answers,
      this.#masteryScore ?? passMark ?? undefined,
      this.#result,
    );
    const { score, status } = this.#result;
    const values = { [STATUS]: status };
    if (score !== undefined) {
      Object.assign(values, { "cmi.core.score.min": 0, "cmi.core.score.max": 100, [SCORE]: score });
    }

    const body = encodeProgress(this.storage, practice, this.#version1Entries);
    if (body !== this.#stagedBody) {
      this.#stagedBody = body;
      this.#progressTime = this.#activityTime = Date.now();
      if (this.#isReadable) {
        values["cmi.suspend_data"] = formatSuspendData(this.#attempt.id, body);
        const count = this.#storedInteractionCount;
        if (count >= 0) Object.assign(values, getInteractionValues(interactions, answers, count));
      }
    }
    this.#writer.stageValues(values);
  }

  /** Add the reader's bookmark, in `language`, to the next commit. */
  stageBookmark(language) {
    const bookmark = this.storage.get("place", "last");
    if (!bookmark) return;
    const chapter = `${language}/${bookmark.slug}#`;
    const fits = chapter.length + bookmark.anchor.length <= MAX_LOCATION_LENGTH;
    this.#writer.stageValues({ [LOCATION]: fits ? chapter + bookmark.anchor : chapter });
  }

  recordActivity() {
    this.#activityTime = Date.now();
  }

  /** Commit the staged values, and any that failed before. Rejects with an LmsError. */
  async commit() {
    if (this.#hasStaleValues) throw new StaleSessionError();
    try {
      await this.#writer.flush();
    } finally {
      this.#attempt.recordCommit(!this.#writer.hasFailed);
    }
    if (!this.#isReadable) throw new LmsError("cmi.suspend_data");
  }

  /** End the session as the page unloads. Some LMSs answer LMSFinish by storing every value. */
  finish() {
    if (this.#hasStaleValues || Date.now() - this.#activityTime > STALE_AFTER_MS) return;
    this.#writer.flushSync();
    // With a mastery score, LMSFinish would change an unfinished attempt to "failed".
    const { score, status } = this.#result;
    if (status === "incomplete" && score < this.#masteryScore) return;
    this.#lms.set("cmi.core.session_time", formatDuration(Date.now() - this.#startTime));
    this.#lms.finish();
  }

  get #hasStaleValues() {
    return this.#writer.hasFailed && Date.now() - this.#progressTime > STALE_AFTER_MS;
  }
}

// A question's form: grade and save a response, and show the feedback.

import { translate } from "../page.js";
import { isVariantRevealed } from "../progress/marks.js";
import { subscribe } from "../progress/store.js";
import {
  getSavedAnswer,
  getShuffleSeed,
  recordAttempt,
  recordReveal,
  regradeAnswer,
} from "./answers.js";
import { ResponseError } from "./errors.js";
import { formatResponseError, showErrorPosition, showReading } from "./feedback.js";
import { gradeResponse, gradeSavedResponse } from "./grade.js";
import { shuffleItems } from "./shuffle.js";
import { getVariantElements, VariantSelector } from "./variants.js";

/**
 * Return a function that grades a saved attempt with the keys in `form`. It returns whether the
 * attempt is correct, or undefined if it cannot be graded.
 */
export function createAttemptGrader(form) {
  return ({ variant, response }) => {
    const template = form.querySelectorAll(":scope > template")[variant - 1];
    const body = (variant === 0 ? form : template?.content)?.querySelector(".quiz-body");
    if (!body) return undefined;
    const { correct, error } = gradeSavedResponse(JSON.parse(body.dataset.key), response);
    return error ? undefined : correct;
  };
}

function shuffleOptions(body, label) {
  const list = body.querySelector(".quiz-options[data-shuffle]");
  if (!list) return;
  const options = [...list.children];
  for (const [index, option] of options.entries())
    option.style.setProperty("--source-index", index);
  list.append(...shuffleItems(options, `${getShuffleSeed()}/${label}`));
  delete list.dataset.shuffle;
}

export class QuestionForm {
  #form;
  #label;
  #bodies; // one for each variant; only the current one is in the document
  #variants;
  #result; // the grade of the displayed response, if it is graded

  /**
   * With `startEmpty`, the saved response is not filled in. A part of a question gets the shared
   * VariantSelector as `variants`, and the caller then calls `restoreResponse`.
   */
  constructor(form, signal, { startEmpty = false, variants } = {}) {
    this.#form = form;
    this.#label = form.dataset.quiz;
    this.#bodies = getVariantElements(form, ".quiz-body");
    for (const body of this.#bodies) shuffleOptions(body, this.#label);
    // The key may have changed. Save the new grade only on load: otherwise tabs on two builds
    // would keep overwriting each other's grade.
    regradeAnswer(this.#label, createAttemptGrader(form));
    this.#variants = variants ?? new VariantSelector(signal);
    this.#variants.addElements(this.#bodies);
    this.#variants.addEventListener("change", () => this.#clearResponse());

    // Implicit form submission, unlike a key listener, waits for IME composition to end.
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submitResponse();
    });
    form.addEventListener("input", () => this.#showResult(undefined));
    form.addEventListener("toggle", () => this.#handleToggle(), true);
    form.addEventListener("click", ({ target }) => {
      if (target.closest("[data-action=another]")) this.showNextVariant();
    });

    const restoreLastVariant = () => {
      // A part does not change the numbers under the reader's work on the other parts.
      if (!variants) this.#variants.showVariant(this.lastAttempt?.variant ?? this.#variants.index);
      if (!startEmpty) this.restoreResponse();
    };
    let lastAttemptTime = this.lastAttempt?.at;
    subscribe(({ kind, id }) => {
      if (kind !== "answer" || id !== this.#label) return;
      const isEditing = !this.#result && this.#readResponse().length > 0;
      const isNewAttempt = this.lastAttempt?.at !== lastAttemptTime;
      lastAttemptTime = this.lastAttempt?.at;
      if (isNewAttempt && !startEmpty && !isEditing) restoreLastVariant();
      this.#showHistory();
    }, signal);
    if (!variants) restoreLastVariant();
    this.#showHistory();
  }

  get lastAttempt() {
    return getSavedAnswer(this.#label)?.last;
  }

  /** Fill in the last saved response, if it is for the displayed variant. */
  restoreResponse() {
    const last = this.lastAttempt;
    if (!last || last.variant % this.#variants.count !== this.#variants.index) return;
    const isSameKind = Array.isArray(last.response) === Boolean(this.#key.options);
    this.#fillInputs(isSameKind ? last.response : "");
    const { distractorIds, error } = gradeSavedResponse(this.#key, last.response);
    // The saved grade stands if an option was reworded, or if an LMS kept only the grade.
    this.#showResult({
      correct: last.correct,
      distractorIds: last.correct ? [] : distractorIds,
      isGradeOnly: Boolean(error),
      isSaved: true,
    });
  }

  showNextVariant() {
    const variants = this.#variants;
    variants.showVariant(variants.index + 1);
    const position = { n: variants.index + 1, total: variants.count };
    this.#getElement("verdict").textContent = translate("quiz.variant", position);
    this.#inputs[0].focus();
  }

  get #body() {
    return this.#bodies[this.#variants.index];
  }

  get #key() {
    return JSON.parse(this.#body.dataset.key);
  }

  get #inputs() {
    return [...this.#body.querySelectorAll("input[name=answer]")];
  }

  get #isPrediction() {
    return "predict" in this.#form.dataset;
  }

  #getElement(name) {
    return this.#body.querySelector(`.quiz-${name}`);
  }

  /** Return whether the point for the displayed variant was lost by opening the solution. */
  #isForfeited(saved) {
    const question = { right: this.#key.options };
    return !saved?.isEarned && isVariantRevealed(saved, question, this.#variants.index);
  }

  #readResponse() {
    if (!this.#key.options) return this.#inputs[0].value;
    return this.#inputs
      .filter((input) => input.checked)
      .map((input) => input.value)
      .sort();
  }

  #fillInputs(response) {
    for (const input of this.#inputs) {
      if (input.type === "text") input.value = response;
      else input.checked = response.includes(input.value);
    }
  }

  #clearResponse() {
    this.#fillInputs("");
    this.#getElement("solution").open = false;
    this.#showResult(undefined);
    this.#showHistory();
  }

  #submitResponse() {
    const response = this.#readResponse();
    let result;
    try {
      result = gradeResponse(this.#key, response);
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      this.#showError(error, response);
      return;
    }
    const { correct } = result;
    recordAttempt(this.#label, { variant: this.#variants.index, response, correct });
    if (correct && !this.#isPrediction) this.#getElement("solution").open = true;
    this.#showResult(result);
  }

  #handleToggle() {
    if (this.#getElement("solution").open) recordReveal(this.#label, this.#variants.index);
    if (this.#result) this.#showResult(this.#result);
  }

  #showError(error, response) {
    this.#showResult(undefined);
    this.#getElement("verdict").textContent = formatResponseError(error, this.#key);
    if (this.#key.options) return;
    this.#inputs[0].setAttribute("aria-invalid", "true");
    showErrorPosition(this.#getElement("reading"), response, error);
    this.#showFeedback(error.distractorIds ?? []);
  }

  #showFeedback(distractorIds) {
    for (const feedback of this.#body.querySelectorAll("[data-feedback]")) {
      feedback.hidden = !distractorIds.includes(feedback.dataset.feedback);
    }
  }

  #showResult(result) {
    this.#result = result;
    const { dataset } = this.#form;
    if (result) dataset.result = result.correct ? "correct" : "incorrect";
    else delete dataset.result;

    // A prediction's grade is hidden until the solution is opened, so the reader can test it first.
    const isJudged = Boolean(result) && (!this.#isPrediction || this.#getElement("solution").open);
    this.#form.toggleAttribute("data-judged", isJudged);
    this.#showFeedback(isJudged ? result.distractorIds : []);
    const key = this.#key;
    for (const input of this.#inputs) {
      input.removeAttribute("aria-invalid");
      const option = input.closest(".quiz-option");
      if (!option) showReading(this.#getElement("reading"), key, input.value, result?.isSaved);
      else if (!isJudged || !input.checked) delete option.dataset.grade;
      else option.dataset.grade = key.right.includes(input.value) ? "correct" : "incorrect";
    }
    const verdict = result ? this.#formatVerdict(result, isJudged) : "";
    const status = this.#getElement("verdict");
    if (status.textContent !== verdict) status.textContent = verdict;
  }

  #formatVerdict({ correct, distractorIds, isGradeOnly }, isJudged) {
    if (!isJudged) return translate("quiz.noted");
    if (this.#isPrediction) return translate(correct ? "quiz.guessed_right" : "quiz.guessed_wrong");
    const saved = getSavedAnswer(this.#label);
    if (correct) {
      return translate(this.#isForfeited(saved) ? "quiz.correct_after_reveal" : "quiz.correct");
    }
    const isIncomplete = this.#key.options && distractorIds.length === 0 && !isGradeOnly;
    const verdict = translate(isIncomplete ? "quiz.incomplete" : "quiz.incorrect");
    return saved?.isEarned ? `${verdict} ${translate("quiz.point_kept")}` : verdict;
  }

  /** Show the attempts and the point, and warn that opening the solution forfeits the point. */
  #showHistory() {
    if (this.#isPrediction) return;
    const saved = getSavedAnswer(this.#label);
    const isForfeited = this.#isForfeited(saved);
    // Other numbers still earn the point, unless the options are shared or all were shown.
    const hasFreshVariant =
      !this.#key.options &&
      this.#bodies.some((_, i) => i !== this.#variants.index && !saved?.revealed.includes(i));
    const suffix = hasFreshVariant ? "_variant" : "";

    const messages = [];
    if (saved?.first?.correct && !saved.first.revealed) messages.push(translate("quiz.first_try"));
    else {
      if (saved?.tries > 1) messages.push(translate("quiz.attempts", { n: saved.tries }));
      if (saved?.isEarned) messages.push(translate("quiz.earned"));
      if (isForfeited) messages.push(translate(`quiz.revealed${suffix}`));
    }
    this.#form.querySelector(".quiz-history").textContent = messages.join(" · ");
    this.#getElement("warning").textContent =
      saved?.isEarned || isForfeited ? "" : translate(`quiz.reveal_warning${suffix}`);
  }
}

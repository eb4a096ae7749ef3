// The box in which a student answers one part. Each keystroke is stored.

import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { AnswerPreview } from "./preview.js";
import { getAnswer, updateAnswer, watchAnswer } from "./record.js";

const MAX_ANSWER_LENGTH = 20_000;

export function mountAnswerBox(box, signal) {
  const id = box.dataset.written;
  const textarea = box.querySelector("textarea");
  const preview = new AnswerPreview();
  const error = createElement("p", { class: "written-error no-print", role: "alert" });
  const status = createElement("p", { class: "written-status no-print", "data-role": "status" });
  box.append(error, preview.element, status);
  let storedText = "";

  /** Report a text over the limit. `maxlength` would cut a pasted one without notice. */
  function validateLength() {
    const { length } = textarea.value;
    const isValid = length <= MAX_ANSWER_LENGTH;
    textarea.setAttribute("aria-invalid", !isValid);
    error.textContent = isValid
      ? ""
      : translate("written.too_long", { length, limit: MAX_ANSWER_LENGTH });
    return isValid;
  }

  function renderAnswer({ text, rating, revealed }) {
    if (text !== storedText) {
      storedText = text;
      if (textarea.value !== text) textarea.value = text;
      preview.render(validateLength() ? text : "");
    }
    const messages = [
      rating && translate("written.rated", { rating: translate(`written.ratings.${rating}`) }),
      revealed && text && translate("written.revealed"),
    ];
    status.textContent = messages.filter(Boolean).join(" · ");
  }

  textarea.addEventListener("input", () => {
    if (!validateLength()) return;
    const { opened, revealed } = getAnswer(id);
    updateAnswer(id, { text: textarea.value, revealed: opened || revealed, at: Date.now() });
  });
  watchAnswer(id, renderAnswer, signal);
}

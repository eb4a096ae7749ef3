import { mountQuestionGroup } from "../quiz/group.js";
import { QuestionForm } from "../quiz/question.js";

export function mount(root, signal) {
  for (const group of root.querySelectorAll(".quiz-group")) mountQuestionGroup(group, signal);
  for (const form of root.querySelectorAll("form[data-quiz]")) {
    if (!form.closest("[data-role=review], .quiz-group")) new QuestionForm(form, signal);
  }
}

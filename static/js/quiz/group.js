// A question of several parts, which share a stem and a variant.

import { QuestionForm } from "./question.js";
import { getVariantElements, VariantSelector } from "./variants.js";

export function mountQuestionGroup(group, signal) {
  const variants = new VariantSelector(signal);
  variants.addElements(getVariantElements(group, ".quiz-stem"));
  const parts = [...group.querySelectorAll(":scope > form")].map(
    (form) => new QuestionForm(form, signal, { variants }),
  );
  const attempts = parts.flatMap((part) => part.lastAttempt ?? []);
  const [latest] = attempts.sort((a, b) => b.at - a.at);
  variants.showVariant(latest?.variant ?? 0);
  for (const part of parts) part.restoreResponse();

  group.querySelector(":scope > .quiz-actions > button")?.addEventListener("click", () => {
    parts[0].showNextVariant();
    group.scrollIntoView({ block: "nearest" });
  });
}

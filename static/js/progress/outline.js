// Count progress against the book's outline (book/outline.py).

import { resolveAnswer } from "./marks.js";

/** Return {done, total} for the questions, goals and exercises of `chapters`, and for all. */
export function countProgress(storage, chapters) {
  const countItems = (items, isDone) => ({
    done: items.filter(isDone).length,
    total: items.length,
  });
  const questions = countItems(
    chapters.flatMap((chapter) => Object.entries(chapter.questions)),
    ([label, question]) => resolveAnswer(storage.get("answer", label), question)?.isEarned,
  );
  const goals = countItems(
    chapters.flatMap((chapter) => chapter.goals),
    (id) => storage.get("goal", id),
  );
  const exercises = countItems(
    chapters.flatMap((chapter) => chapter.exercises),
    (id) => storage.get("exercise", id),
  );
  const sumField = (field) => questions[field] + goals[field] + exercises[field];
  return { questions, goals, exercises, all: { done: sumField("done"), total: sumField("total") } };
}

/** Return a map from label to outline entry for the questions and predictions of `chapters`. */
export function getQuestions(chapters) {
  return new Map(
    chapters.flatMap((chapter) => Object.entries({ ...chapter.questions, ...chapter.guesses })),
  );
}

// The score and the status of an attempt. Neither ever falls below what the LMS holds.

const STATUS_RANKS = { incomplete: 1, completed: 2, failed: 2, passed: 3 };

/**
 * Return {score, status} for the resolved `answers` to the scored questions, where an unanswered
 * question is undefined. `previous` is the last result. `score` is undefined until there is an
 * attempt, and `passMark` may be undefined.
 */
export function computeResult(answers, passMark, previous) {
  let { score } = previous;
  if (answers.some((answer) => answer?.last)) {
    const earnedCount = answers.filter((answer) => answer?.isEarned).length;
    score = Math.max(score ?? 0, Math.round((100 * earnedCount) / answers.length));
  }

  let status = "incomplete";
  if (score >= passMark) status = "passed";
  else if (answers.every(Boolean)) status = passMark === undefined ? "completed" : "failed";
  const isHigher = STATUS_RANKS[status] > (STATUS_RANKS[previous.status] ?? 0);
  return { score, status: isHigher ? status : previous.status };
}

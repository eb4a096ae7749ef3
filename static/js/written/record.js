// The `written` record of one part: {text, rating, revealed, at, opened}.

import { getRecord, setRecord, subscribe } from "../progress/store.js";

const EMPTY_ANSWER = { text: "", rating: null, revealed: false, at: 0 };

export const getAnswer = (id) => getRecord("written", id) ?? EMPTY_ANSWER;

export function updateAnswer(id, fields) {
  setRecord("written", id, { ...getAnswer(id), ...fields });
}

/** Call `listener(answer)` now, and after each change to the answer `id`. */
export function watchAnswer(id, listener, signal) {
  listener(getAnswer(id));
  subscribe((change) => {
    if (change.kind === "written" && change.id === id) listener(getAnswer(id));
  }, signal);
}

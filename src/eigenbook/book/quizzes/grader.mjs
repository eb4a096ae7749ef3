// Reads {keys, cases: [[key index, response], ...]} and prints
// [[correct, distractor ids, values, error code], ...].

import { json } from "node:stream/consumers";
import { gradeSavedResponse } from "quiz/grade.js";

json(process.stdin).then(({ keys, cases }) => {
  const grades = cases.map(([keyIndex, response]) => {
    const { correct, distractorIds, values, error } = gradeSavedResponse(keys[keyIndex], response);
    return [correct, distractorIds, values, error ?? ""];
  });
  process.stdout.write(JSON.stringify(grades));
});

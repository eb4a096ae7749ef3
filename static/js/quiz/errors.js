/**
 * The response cannot be graded, so it does not count as an attempt. `code` is a key of `[faults]`
 * in quiz.toml. `details` may have the `start` and `end` offsets of the cause.
 */
export class ResponseError extends Error {
  constructor(code, details = {}) {
    super(code);
    Object.assign(this, { code }, details);
  }
}

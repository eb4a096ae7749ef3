const MAX_CONCURRENCY = 4;

/**
 * Await `processItem(item)` for each of `items`, at most `MAX_CONCURRENCY` at a time. After a
 * rejection no call starts, and the first error is thrown once the running calls have finished.
 */
export async function runConcurrently(items, processItem) {
  const queue = [...items];
  const errors = [];
  async function drainQueue() {
    while (queue.length && !errors.length) {
      await processItem(queue.shift()).catch((error) => errors.push(error));
    }
  }
  await Promise.all(Array.from({ length: MAX_CONCURRENCY }, drainQueue));
  if (errors.length) throw errors[0];
}

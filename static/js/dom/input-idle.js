// Detects pauses in typing and dragging, so that background work does not delay input.

const IDLE_DELAY_MS = 500; // after the last input

/** Listen until `signal` aborts. Returns an async function that resolves once input is idle. */
export function watchInput(signal) {
  let idleTime = 0;
  function recordInput({ type, buttons, target }) {
    if (type !== "pointermove" || buttons || target.matches?.(".handle")) {
      idleTime = performance.now() + IDLE_DELAY_MS;
    }
  }
  for (const type of ["input", "keydown", "pointerdown", "pointermove"]) {
    addEventListener(type, recordInput, { signal, capture: true, passive: true });
  }
  return async () => {
    while (performance.now() < idleTime) {
      await new Promise((resolve) => setTimeout(resolve, idleTime - performance.now()));
    }
  };
}

// Sends drags and arrow keys on handles to the session. Python maps positions to control values.

const ARROW_DIRECTIONS = {
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export function bindHandles(figure, session) {
  function getHandleIndices(handle) {
    const panel = handle.parentElement;
    return {
      panel: [...figure.querySelectorAll(".sim-panel")].indexOf(panel),
      handle: [...panel.querySelectorAll(".handle")].indexOf(handle),
    };
  }

  figure.addEventListener("pointerdown", (event) => {
    const handle = event.target.closest(".handle");
    if (!handle || event.button) return;
    event.preventDefault();
    handle.focus({ preventScroll: true, focusVisible: false });
    handle.setPointerCapture(event.pointerId);
    const indices = getHandleIndices(handle);
    const handleBox = handle.getBoundingClientRect();
    const panel = handle.parentElement;
    const offsetX = event.clientX - (handleBox.left + handleBox.width / 2);
    const offsetY = event.clientY - (handleBox.top + handleBox.height / 2);

    const controller = new AbortController();
    const { signal } = controller;
    const sendPosition = ({ clientX, clientY }) => {
      const box = panel.getBoundingClientRect(); // the layout may shift during a drag
      const x = (clientX - offsetX - box.left) / box.width;
      const y = (clientY - offsetY - box.top) / box.height;
      if (figure.dataset.status === "loading") {
        Object.assign(handle.style, { left: `${100 * x}%`, top: `${100 * y}%` });
      }
      session.sendEvent({ type: "drag", ...indices, x, y });
    };
    handle.addEventListener("pointermove", sendPosition, { signal });
    handle.addEventListener("lostpointercapture", () => controller.abort(), { signal });
  });

  figure.addEventListener("keydown", (event) => {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction || !event.target.matches(".handle") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [right, up] = direction.map((step) => step * (event.shiftKey ? 10 : 1));
    session.sendEvent({ type: "step", ...getHandleIndices(event.target), right, up });
  });
}

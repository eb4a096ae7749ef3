// Simulates input on controls and handles, and measures the frame times.

globalThis.moves = {
  /** Make move `index` of `count` on a form field: a sweep across its range. */
  moveField(field, index, count) {
    if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.options) field.selectedIndex = (field.selectedIndex + 1) % field.length;
    else if (field.type === "text") {
      field.value = field.value.replace(/-?[\d.]+/, (x) => (x - 0.1 * Math.cos(index)).toFixed(2));
    } else {
      const value = Number(field.min) + ((field.max - field.min) * (index + 0.5)) / count;
      field.value = field.type === "range" ? value : Math.round(value);
    }
    field.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** Make move `index` of `count` on a handle with pointer capture: a loop around its panel. */
  moveHandle(handle, index, count) {
    const { left, top, width, height } = handle.parentElement.getBoundingClientRect();
    const angle = (2 * Math.PI * index) / count;
    const clientX = left + width * (0.5 + 0.3 * Math.cos(angle));
    const clientY = top + height * (0.5 + 0.3 * Math.sin(angle));
    handle.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, bubbles: true }));
  },

  /** Make move `index` of `count` on `element`. Resolves when its frame is in the DOM. */
  applyMove(element, index, count) {
    const figure = element.closest("figure");
    return new Promise((resolve, reject) => {
      // biome-ignore lint/performance/useDomNodeTextContent: the message needs only visible text
      const timer = setTimeout(() => reject(new Error(`No frame: ${figure.innerText}`)), 20_000);
      figure.addEventListener("frame", () => resolve(clearTimeout(timer)), { once: true });
      (element.matches(".handle") ? moves.moveHandle : moves.moveField)(element, index, count);
    });
  },

  /** Return the milliseconds of each of `count` moves: DOM update, style, layout and paint. */
  async measureFrameTimes(element, count) {
    const times = [];
    const { port1, port2 } = new MessageChannel();
    for (let index = 0; index < count && element.isConnected; index++) {
      const startTime = performance.now();
      await moves.applyMove(element, index, count);
      const responseTime = performance.now() - startTime;
      await new Promise(requestAnimationFrame);
      const renderStartTime = performance.now();
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
      });
      times.push(responseTime + performance.now() - renderStartTime);
    }
    return times;
  },
};

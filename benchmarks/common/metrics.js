// Runs before each page's own scripts. Records layout shift, long tasks and start-up time.

globalThis.metrics = { layoutShift: 0, longTasks: [] };

new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) {
    if (!entry.hadRecentInput) metrics.layoutShift += entry.value;
  }
}).observe({ type: "layout-shift", buffered: true });

new PerformanceObserver((list) => {
  for (const { startTime, duration } of list.getEntries()) {
    metrics.longTasks.push([startTime, duration]);
  }
}).observe({ type: "longtask", buffered: true });

/** Resolves to `performance.now()` when the next simulator becomes live. */
metrics.waitForLiveSimulator = () =>
  new Promise((resolve, reject) => {
    const observer = new MutationObserver((mutations) => {
      for (const { target } of mutations) {
        if (!target.matches("figure[data-simulator]")) continue;
        // biome-ignore lint/performance/useDomNodeTextContent: the message needs only visible text
        if (target.dataset.status === "failed") reject(new Error(target.innerText));
        if (target.dataset.status !== "live") continue;
        observer.disconnect();
        resolve(performance.now());
      }
    });
    observer.observe(document, { subtree: true, attributeFilter: ["data-status"] });
  });

metrics.firstLiveTime = metrics.waitForLiveSimulator();
metrics.firstLiveTime.catch(() => {});

// Injected into each page by `eigenbook serve`: reloads after a rebuild, and shows build errors.

(() => {
  const pageBuildId = document.currentScript.dataset.preview;
  const overlay = document.createElement("pre");
  overlay.setAttribute("role", "alert");
  overlay.dataset.role = "build-errors";
  overlay.style.cssText = `position: fixed; inset: auto 1rem 1rem; z-index: 1000; max-height: 60vh;
    margin: 0; padding: 1rem 1.25rem; overflow: auto; border-left: 5px solid #ff9088;
    border-radius: 6px; background: #1f2328; color: #fff; font: 14px/1.6 ui-monospace, monospace;
    white-space: pre-wrap; box-shadow: 0 8px 40px #0008`;

  // A browser allows six connections to a host, so only a visible tab keeps one open.
  let eventSource;
  function subscribeToBuilds() {
    eventSource?.close();
    if (document.hidden) return;
    eventSource = new EventSource(`/-/events?${new URLSearchParams({ page: location.pathname })}`);
    eventSource.onmessage = ({ data }) => {
      const { buildId, error } = JSON.parse(data);
      overlay.textContent = error;
      if (error) document.documentElement.append(overlay);
      else if (buildId !== pageBuildId) location.reload();
      else overlay.remove();
    };
  }
  document.addEventListener("visibilitychange", subscribeToBuilds);
  // Client-side navigation changes the open page without running this script again.
  window.navigation?.addEventListener("navigatesuccess", subscribeToBuilds);
  subscribeToBuilds();
})();

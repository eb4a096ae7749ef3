// The lab's status line, progress bar, and Cancel and Try again buttons.

export function createStatusBar(lab, messages) {
  const progressBar = lab.querySelector("progress");
  const statusElement = lab.querySelector("[data-role=status]");
  const cancelButton = lab.querySelector("[data-action=cancel]");
  const retryButton = lab.querySelector("[data-action=retry]");

  /** Show the message `stage` of [progress], or nothing. */
  function setStage(stage) {
    const text = messages.progress[stage] ?? "";
    if (statusElement.textContent !== text) statusElement.textContent = text;
  }

  function setState(isBusy, stage, canRetry = false) {
    if (!isBusy && document.activeElement === cancelButton) {
      lab.querySelector("input[type=file]").focus();
    }
    lab.setAttribute("aria-busy", isBusy);
    progressBar.hidden = cancelButton.hidden = !isBusy;
    retryButton.hidden = !canRetry;
    progressBar.removeAttribute("value");
    setStage(stage);
  }

  return {
    isBusy: () => lab.getAttribute("aria-busy") === "true",
    showBusy: (stage) => setState(true, stage),
    showIdle: (stage) => setState(false, stage),
    showRetry: (stage) => setState(false, stage, true),
    showProgress(message) {
      const [stage, fraction] = JSON.parse(message);
      setStage(stage);
      if (fraction) progressBar.value = fraction;
      else progressBar.removeAttribute("value");
    },
  };
}

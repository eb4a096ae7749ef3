// Loads the lab's bundle, only on a page that contains the lab.

import { loadScript } from "../page.js";

export function mount(root, signal) {
  const lab = root.querySelector("[data-role=lab]");
  if (!lab) return;
  loadScript("lab").then(
    () => signal.aborted || self.eigenbookMountLab(lab, signal),
    (error) => lab.querySelector("[role=alert]").replaceChildren(error.message),
  );
}

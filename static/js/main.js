// Mounts every feature on each page view. The build passes in the `mount` of each file in features/.

import { interceptNavigation } from "./navigation/swap.js";

export function start(features) {
  let viewController;

  function mountFeatures() {
    viewController = new AbortController();
    const root = document.querySelector("main");
    for (const mount of features) {
      try {
        mount(root, viewController.signal);
      } catch (error) {
        reportError(error); // the other features are still mounted
      }
    }
  }

  mountFeatures();
  interceptNavigation({ onLeave: () => viewController.abort(), onEnter: mountFeatures });
}

// The theme switch in the top bar.

import { darkSchemeQuery, isDark, restoreTheme, toggleTheme } from "../theme.js";

export function mount(_root, signal) {
  const button = document.querySelector("[data-action=theme]");
  if (!button) return;
  const updateButton = () => button.setAttribute("aria-pressed", isDark());
  const createListener = (changeTheme) => () => {
    changeTheme();
    updateButton();
  };
  updateButton();
  button.addEventListener("click", createListener(toggleTheme), { signal });
  addEventListener("storage", createListener(restoreTheme), { signal });
  darkSchemeQuery.addEventListener("change", updateButton, { signal });
}

// Light or dark: the system's theme, unless the reader has chosen the other one.

const STORAGE_KEY = "eigenbook:theme";
const html = document.documentElement;

export const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

export const isDark = () =>
  html.dataset.theme ? html.dataset.theme === "dark" : darkSchemeQuery.matches;

function applyTheme(theme) {
  if (theme === "dark" || theme === "light") html.dataset.theme = theme;
  else delete html.dataset.theme;
}

export function restoreTheme() {
  try {
    applyTheme(localStorage.getItem(STORAGE_KEY));
  } catch {
    // Without access to storage, the system's theme applies.
  }
}

/** Switching back to the system's theme clears the stored choice, so the page follows it again. */
export function toggleTheme() {
  const shouldBeDark = !isDark();
  const theme = shouldBeDark === darkSchemeQuery.matches ? "" : shouldBeDark ? "dark" : "light";
  applyTheme(theme);
  try {
    localStorage.setItem(STORAGE_KEY, theme);
  } catch {
    // Without access to storage, the choice lasts until the next full load.
  }
}

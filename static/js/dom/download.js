const URL_LIFETIME_MS = 60_000;

/** Download `contents` as a file with the given `name` and MIME `type`. */
export function downloadFile(name, contents, type) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MS);
}

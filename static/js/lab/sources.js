// Table input by file picker, paste, drop or sample button.
// A source is {name} with one of {file, text, dataset}.

const MAX_TEXTAREA_LENGTH = 20_000; // a textarea with millions of characters freezes the page

export function listenForSources(lab, messages, openSource, signal) {
  const addListener = (target, type, listener) =>
    target.addEventListener(type, listener, { signal });
  const picker = lab.querySelector("input[type=file]");
  const textarea = lab.querySelector("textarea");
  const openFile = (file) => file && openSource({ name: file.name, file });
  const openText = (text) => openSource({ name: messages.page.pasted, text });

  addListener(picker, "change", () => openFile(picker.files[0]));
  addListener(picker, "click", () => {
    picker.value = ""; // selecting the same file again must fire a change event
  });
  addListener(lab.querySelector("[data-action=read-text]"), "click", () =>
    openText(textarea.value),
  );
  for (const button of lab.querySelectorAll("[data-dataset]")) {
    addListener(button, "click", () =>
      openSource({ name: button.textContent, dataset: button.dataset.dataset }),
    );
  }

  addListener(document, "paste", (event) => {
    if (event.target !== textarea && event.target.closest?.("input:not([type=file]), dialog"))
      return;
    // Prefer text: a spreadsheet also puts an image of the cells on the clipboard.
    const text = event.clipboardData.getData("text/plain");
    if (/\n./.test(text.replaceAll("\r", "\n"))) {
      event.preventDefault();
      textarea.value = text.length > MAX_TEXTAREA_LENGTH ? "" : text;
      openText(text);
    } else {
      openFile(event.clipboardData.files[0]);
    }
  });

  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addListener(document, "dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    lab.classList.add("dropping");
  });
  addListener(document, "dragleave", () => lab.classList.remove("dropping"));
  addListener(document, "drop", (event) => {
    lab.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
  openFile(picker.files[0]); // selected before this script loaded
}

/** Prompt for a file of the types that the lab accepts, and pass it to `onSelect`. */
export function promptForFile(lab, onSelect) {
  const picker = lab.querySelector("input[type=file]").cloneNode();
  picker.value = "";
  picker.onchange = () => picker.files[0] && onSelect(picker.files[0]);
  picker.click();
}

// The form that saves and loads the progress file, and imports progress from another directory.

import { downloadFile } from "../dom/download.js";
import { createElement } from "../dom/element.js";
import { translate } from "../page.js";
import { hasExpiringStorage, hasUnsavedWork, markWorkSaved } from "./backup.js";
import { findImportableCopies, formatCopyPath, importCopy } from "./copies.js";
import { createProgressFile, importProgressFile, ProgressFileError } from "./file.js";
import { getRecord, isInPackage, setRecord, subscribeBatched } from "./store.js";

export function createButton(labelKey, onclick) {
  const button = createElement("button", { type: "button", class: "button" }, translate(labelKey));
  return Object.assign(button, { onclick });
}

export function saveProgressFile() {
  const file = createProgressFile();
  downloadFile(file.name, file, file.type);
  markWorkSaved();
  return file.name;
}

function showUnsavedNote(form) {
  const labelKey = hasExpiringStorage() ? "progress.expiring" : "progress.evictable";
  const note = form.querySelector("[data-role=unsaved]");
  note?.replaceChildren(!isInPackage() && hasUnsavedWork() ? translate(labelKey) : "");
}

function createImportOffer(copy, onImported) {
  const message = translate("progress.moved", { path: formatCopyPath(copy) });
  const offer = createElement("p", { class: "progress-offer" }, createElement("span", {}, message));
  offer.append(
    createButton("progress.import_moved", () => {
      offer.remove();
      onImported(importCopy(copy));
    }),
  );
  return offer;
}

export function mountTransfer(form, onLoaded, signal) {
  const { student: nameInput, progress: fileInput } = form.elements;
  function showMessage(status, alert = "") {
    form.querySelector("[role=status]").textContent = status;
    form.querySelector("[role=alert]").textContent = alert;
  }
  function showImportResult(changedCount) {
    nameInput.value = getRecord("student", "name") ?? "";
    onLoaded();
    const messageKey = changedCount > 0 ? "progress.imported" : "progress.unchanged";
    showMessage(translate(messageKey, { n: changedCount }));
  }

  showUnsavedNote(form);
  subscribeBatched(() => showUnsavedNote(form), signal);
  const importButton = form.querySelector("[data-action=import]");
  const onCopyImported = (changedCount) => {
    showImportResult(changedCount);
    importButton.focus(); // the focused button was removed
  };
  form.append(...findImportableCopies().map((copy) => createImportOffer(copy, onCopyImported)));

  nameInput.value = getRecord("student", "name") ?? "";
  const saveName = () => setRecord("student", "name", nameInput.value.trim());
  nameInput.addEventListener("change", saveName);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveName();
    showMessage(translate("progress.exported", { file: saveProgressFile() }));
  });

  importButton.addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", async () => {
    const [file] = fileInput.files;
    if (!file) return;
    showMessage("");
    try {
      const hadUnsavedWork = hasUnsavedWork();
      const changedCount = await importProgressFile(file);
      if (!hadUnsavedWork) markWorkSaved();
      showImportResult(changedCount);
    } catch (error) {
      if (!(error instanceof ProgressFileError)) throw error;
      showMessage("", error.message);
    } finally {
      fileInput.value = "";
    }
  });
}

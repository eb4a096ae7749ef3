// A cell's code: static text until it is clicked, then an editor. Edits persist between visits.

import { loadScript } from "../page.js";
import { getRecord, setRecord, subscribe } from "../progress/store.js";

export class CodeBox {
  #container;
  #options;
  #editor;
  #editorPromise;

  /** Edits are stored under `options.id`. */
  constructor(container, options) {
    const { id, signal } = options;
    this.#container = container;
    this.#options = options;
    this.original = this.text = container.querySelector("code").textContent;

    container.addEventListener("click", ({ clientX: x, clientY: y }) => {
      if (!this.#editor && getSelection().isCollapsed) this.focus({ x, y });
    });
    signal.addEventListener("abort", () => this.#editor?.destroy());
    this.#setText(getRecord("code", id) ?? this.original);
    subscribe((change) => {
      if (change.kind === "code" && change.id === id) this.#setText(change.value ?? this.original);
    }, signal);
  }

  get edited() {
    return this.text !== this.original;
  }

  async focus(point) {
    await this.#openEditor();
    this.#editor?.focus(point);
  }

  /** Replace the code with `text`, as an edit that is stored. */
  replaceText(text) {
    this.#setText(text);
    this.#saveEdits();
  }

  /** Make `original` the unedited code. It is shown unless the reader has edits. */
  setOriginal(original) {
    const { edited } = this;
    this.original = original;
    if (!edited) this.#setText(original);
  }

  #setText(text) {
    if (text === this.text) return;
    this.text = text;
    if (this.#editor) {
      this.#editor.setText(text);
    } else {
      this.#container.querySelector("code").textContent = text;
      this.#openEditor();
    }
    queueMicrotask(this.#options.onChange);
  }

  #saveEdits() {
    setRecord("code", this.#options.id, this.edited ? this.text : null);
  }

  #handleInput(text) {
    if (text === this.text) return;
    this.text = text;
    this.#saveEdits();
    this.#options.onChange();
  }

  #openEditor() {
    const { name, onRun, onFailure, signal } = this.#options;
    this.#editorPromise ??= loadScript("editor").then(
      () => {
        if (signal.aborted) return;
        const parent = this.#container;
        const onChange = (text) => this.#handleInput(text);
        parent.replaceChildren();
        this.#editor = createEigenbookEditor({ parent, code: this.text, name, onChange, onRun });
      },
      (error) => {
        this.#editorPromise = undefined;
        onFailure(error);
      },
    );
    return this.#editorPromise;
  }
}

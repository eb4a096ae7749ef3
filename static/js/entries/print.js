// The whole-book page is not interactive, so it runs this instead of the main bundle.

import { mount } from "../features/scrolling.js";
import { openProofs } from "../proofs.js";
import { moveSolutionsToAnswers } from "../solutions.js";

openProofs(document);
moveSolutionsToAnswers(document);
mount(document.querySelector("main"), new AbortController().signal);
document.querySelector("[data-action=print]").addEventListener("click", () => print());

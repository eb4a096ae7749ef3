// KaTeX, in a bundle of its own that loads when an answer first has a formula.
// The build appends the book's macros, as `eigenbookMacros`.

import katex from "katex";
import { typesetFormula } from "../written/typeset.js";

self.typesetEigenbookFormula = (formula) => typesetFormula(katex, formula, self.eigenbookMacros);

// Choose where a formula may wrap. KaTeX starts a new unbreakable "base" after every operator, even
// inside brackets. These functions regroup its atoms by typesetting convention.

const MAX_SHORT_SIDE_ATOM_COUNT = 4; // spaces count as atoms
const MAX_SHORT_BRACKET_ATOM_COUNT = 20;
const SPACE_WIDTH_EM = 0.25;

const hasAnyClass = (atom, ...names) => names.some((name) => atom.hasClass(name));
const formatEm = (length) => `${+length.toFixed(4)}em`;
const getAtoms = (base) => base.children.slice(1); // the first child is the strut

function getSpaceWidth(atom) {
  return atom.hasClass("mspace") ? Number.parseFloat(atom.style.marginRight) || 0 : 0;
}

/** Consecutive atoms, with running totals so that each break test takes constant time. */
class AtomRun {
  atoms = [];
  endsWithRelation = false; // ignoring spaces
  #bracketDepth = 0;
  #barCount = 0;

  addAtom(atom) {
    this.atoms.push(atom);
    this.#bracketDepth += atom.hasClass("mopen") - atom.hasClass("mclose");
    const text = atom.text ?? atom.children?.[0]?.text ?? "";
    if (atom.hasClass("mord") && /^[∣∥]/.test(text)) this.#barCount += 1;
    if (!atom.hasClass("mspace")) this.endsWithRelation = atom.hasClass("mrel");
  }

  /** Whether every bracket and every absolute-value or norm bar is closed. */
  get isBalanced() {
    return this.#bracketDepth <= 0 && this.#barCount % 2 === 0;
  }
}

function cloneNode(node, properties) {
  return Object.assign(Object.create(Object.getPrototypeOf(node)), node, properties);
}

/** Return a copy of the base `template` that contains `atoms`, with a strut of their height. */
function createBase(template, atoms) {
  const [height, depth] = ["height", "depth"].map((dimension) =>
    atoms.reduce((maximum, atom) => Math.max(maximum, atom[dimension]), 0),
  );
  const style = { height: formatEm(height + depth), verticalAlign: formatEm(-depth) };
  return cloneNode(template, { children: [cloneNode(template.children[0], { style }), ...atoms] });
}

/** Split `atoms` into arrays, before each atom for which `canBreak(atom, currentRun)` is true. */
function splitAtoms(atoms, canBreak) {
  const runs = [new AtomRun()];
  for (const atom of atoms) {
    if (runs.at(-1).atoms.length && canBreak(atom, runs.at(-1))) runs.push(new AtomRun());
    runs.at(-1).addAtom(atom);
  }
  return runs.map((run) => run.atoms);
}

const isBreakableOperator = (atom, run) =>
  hasAnyClass(atom, "mrel", "mbin") && !run.endsWithRelation;

// In order of preference: between clauses, before a relation, before a term, inside brackets.
const BREAK_RULES = [
  (atom, run) => getSpaceWidth(atom) >= 1 && run.isBalanced,
  (atom, run) =>
    isBreakableOperator(atom, run) &&
    atom.hasClass("mrel") &&
    run.atoms.length > MAX_SHORT_SIDE_ATOM_COUNT &&
    run.isBalanced,
  (atom, run) => isBreakableOperator(atom, run) && run.isBalanced,
  isBreakableOperator,
];

/** Return nested boxes. Each wraps as a unit, and breaks inside only if it is wider than a line. */
function groupDisplayAtoms(template, atoms, level = 0) {
  if (level === BREAK_RULES.length) return [createBase(template, atoms)];
  const runs = splitAtoms(atoms, BREAK_RULES[level]);
  if (runs.length === 1) return groupDisplayAtoms(template, atoms, level + 1);
  return runs.flatMap((run, index) => {
    const boxes = [];
    if (level === 0 && index && run.length > 1) {
      // Replace the margin with a space character, which collapses at a line break.
      const style = { wordSpacing: formatEm(getSpaceWidth(run.shift()) - SPACE_WIDTH_EM) };
      boxes.push(cloneNode(template, { classes: [], style, children: [{ toMarkup: () => " " }] }));
    }
    const children = groupDisplayAtoms(template, run, level + 1);
    boxes.push(
      children.length > 1 ? cloneNode(template, { classes: ["katex-run"], children }) : children[0],
    );
    return boxes;
  });
}

/** Merge inline `bases`, so that neither a short bracket nor `symbol = value` breaks. */
function mergeInlineBases(bases) {
  const runs = [];
  for (const atoms of bases.map(getAtoms)) {
    const last = runs.at(-1);
    const isInShortBracket =
      last && !last.isBalanced && last.atoms.length + atoms.length <= MAX_SHORT_BRACKET_ATOM_COUNT;
    const isAfterShortLeftSide =
      runs.length === 1 &&
      last.atoms.length <= MAX_SHORT_SIDE_ATOM_COUNT &&
      last.atoms.at(-2)?.hasClass("mrel");
    if (!isInShortBracket && !isAfterShortLeftSide) runs.push(new AtomRun());
    for (const atom of atoms) runs.at(-1).addAtom(atom);
  }
  return runs.map((run) => createBase(bases[0], run.atoms));
}

/** Mutate a formula's `tree`. A formula with a tag or a forced line break is not changed. */
exports.insertLineBreaks = (tree, isDisplay) => {
  const html = (isDisplay ? tree.children[0] : tree).children.at(-1);
  const bases = html.children;
  if (!bases.length || !bases.every((base) => base.hasClass("katex-base"))) return;
  html.children = isDisplay
    ? groupDisplayAtoms(bases[0], bases.flatMap(getAtoms))
    : mergeInlineBases(bases);
};

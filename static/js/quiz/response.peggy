// The grammar of a typed response, after normalize.js. It builds a syntax tree for evaluate.js.
//
// Commas and spaces have two meanings each, so numbers.js parses with several sets of options:
//   hasDecimalComma             a comma between digits is part of a number, not a separator
//   isSpaceSeparator(offset)    a space at `offset` separates entries
//   isScalar                    one number is expected, which allows "12 500", "1 1/2" and ",5"
//   isSaved                     the response was saved, perhaps by version 1, which allowed "3,/4"
//   allowsPlusMinus             either sign is correct, so the response may begin with "±"
//
// No rule parses a bracket again after it has failed to, which keeps the time linear. A lookahead
// for a character class at the start of a rule skips its alternatives, and must list every
// character that they can start with.

{{
  const isDigit = (character) => character >= "0" && character <= "9";
}}

{
  let { hasDecimalComma } = options;
  const isLoose = options.startRule === "LooseList";

  function createNode(type, fields) {
    const { start, end } = range();
    return { type, start, end, ...fields };
  }

  function createNumber(digits, exponent, isAmbiguous) {
    const fractionLength = digits.split(".")[1]?.length ?? 0;
    const step = 10 ** (Number(exponent ?? 0) - fractionLength);
    return createNode("number", { value: Number(`${digits}e${exponent ?? 0}`), step, isAmbiguous });
  }

  const createConstant = (value) => createNode("number", { value, step: 0 });
  const createProduct = (head, tail) => (tail.length ? createNode("product", { head, tail }) : head);
}

Response // start rule
  = _ (MathOpen _)? Prefix? @(RMatrix / RVector / EitherSign / Rows) _ (MathClose _)? ("." _)?

// The sign must apply to the whole value, as it does not in "±1, 2" or "±1 + 2".
EitherSign = &{ return options.allowsPlusMinus; } ("±" / "\\pm" / "+/-" / "+-") _ @Product

MathOpen  = "$"+ / "\\(" / "\\["
MathClose = "$"+ / "\\)" / "\\]"

// "k = 5", "λ₁ ≈ 3.08", "~3"
// The lookahead keeps a word without a relation from moving the offset of the syntax error.
Prefix = (Relation / &(Name Relation) Name Relation / "약") _ (Relation _)?
Name = "("? [\p{L}\\|‖] (!Relation [\p{L}\p{N}\p{M}_^{}()[\]|‖'\\, ])*
Relation = [=≈≃≒~] / "\\approx"

// Lists

Rows
  = head:Row tail:(_ RowSeparator _ @Row)* (_ RowSeparator)?
    { return createNode("list", { rows: [head, ...tail] }); }

Row
  = head:Sum tail:(Separator @Sum)* (_ Comma)? { return [head, ...tail]; }

RowSeparator = ";" / "\\\\"

Separator
  = _ (Comma / "&") _
  / SpaceSeparates __ !(Sign Space)

Comma
  = !{ return hasDecimalComma && isDigit(input[offset() - 1]) && isDigit(input[offset() + 1]); } ","

SpaceSeparates = &{ return options.isSpaceSeparator(offset()); }
SpaceJoins     = !SpaceSeparates
IsScalar       = &{ return options.isScalar; }

// R prints "[1] 0.6 0.8" and "[,1] [,2] [1,] 4 1 [2,] 1 2".
RVector
  = "[1]" __ head:REntries tail:(__ "[" Digits "]" __ @REntries)*
    { return createNode("list", { rows: [[head, ...tail].flat()] }); }

RMatrix
  = ("[," Digits "]" _)* rows:("[" Digits ",]" _ @REntries _)+
    { return createNode("list", { rows }); }

REntries = REntry|1.., __|
REntry = sign:"-"? operand:Decimal { return sign ? createNode("negation", { operand }) : operand; }

// Arithmetic

Sum
  = head:Term tail:(operator:AdditionOperator operand:Term { return { operator, operand }; })*
    { return tail.length ? createNode("sum", { head, tail }) : head; }

// "1 -2" is two entries, and "3 +- 0.1" is not a subtraction.
AdditionOperator
  = !{ return isLoose; } @(!"+-" @Sign _ / __ @Sign __ / SpaceJoins __ !"+-" @"+")

Term
  = sign:(@Sign _)? operand:(MixedNumber / Product)
    { return sign === "-" ? createNode("negation", { operand }) : operand; }

Sign = [+-]

Product = head:Factor tail:ProductTail* { return createProduct(head, tail); }

ProductTail
  = &(_ [*×x·/\\]) operator:MultiplicationOperator _ operand:SignedFactor
    { return { operator, operand }; }
  / (SpaceJoins _)? &NonNumericStart operand:Factor { return { operator: "", operand }; }

MultiplicationOperator
  = _ ("*" !"*" / "×" / "\\times" / !IsHexPrefix "x" &(_ [0-9.(√])) { return "*"; }
  / __ "x" &__ { return "*"; }
  / _ ("·" / "\\cdot") { return "·"; }
  / _ ("/" / "\\div") { return "/"; }

IsHexPrefix = &{ return input[offset() - 1] === "0" && !/[\d.,]/.test(input[offset() - 2] ?? ""); }

SignedFactor
  = sign:(@Sign _)? operand:Factor
    { return sign === "-" ? createNode("negation", { operand }) : operand; }

Factor
  = base:Primary suffixes:(&(_ SuffixStart) @Suffix)*
    { return suffixes.reduce((operand, suffix) => createNode(suffix.type, { ...suffix, operand }), base); }

SuffixStart = [*^.\\tᵀ'⊤%p퍼⁺⁻⁰¹²³⁴-⁹]

Suffix
  = _ Transposition { return { type: "transposition" }; }
  / _ ("^" / "**") _ exponent:Exponent { return { type: "power", exponent }; }
  / exponent:Superscript { return { type: "power", exponent }; }
  / _ PercentSign { return { type: "percentage" }; }

Exponent
  = sign:(@Sign _)? operand:Primary
    { return sign === "-" ? createNode("negation", { operand }) : operand; }

Superscript
  = [⁺⁻]? [⁰¹²³⁴-⁹]+
    { return createConstant(Number(text().normalize("NFKC").replace("\u2212", "-"))); }

PercentSign = "%" / "\\%" / "percent" / "퍼센트"

Transposition
  = "^" _ (TranspositionSign / "{" _ TranspositionSign _ "}") / ".t" / "\\t" ![a-z] / [ᵀ'⊤]
  / &{ return ")]".includes(input[offset() - 1]); } "t" ![a-z]

TranspositionSign
  = "\\top" / "\\intercal" / "⊤" / ("\\mathsf" / "\\mathrm")? _ ("t" / "{t}")

Primary
  = &NonNumericStart @(Group / Pi / Root / TexFraction / TexMatrix / Call)
  / whole:Integer (IsScalar _)? fraction:VulgarFraction { return createConstant(whole + fraction); }
  / fraction:VulgarFraction { return createConstant(fraction); }
  / Number

NonNumericStart = !"{,}" [([{<\\a-zπ√∛루]

Pi = ("π" / "\\pi" / Module? "pi") { return createConstant(Math.PI); }

Root
  = RootSign _ index:("[" @Integer "]" _ &"{")? operand:Radicand
    { return createNode("root", { index: index ?? 2, operand }); }
  / "∛" _ operand:Radicand { return createNode("root", { index: 3, operand }); }

// TeX would set "\sqrt25" as √2 followed by 5.
RootSign = "√" / "\\sqrt" !(_ [0-9] [0-9.]) / Module? "sqrt" / "루트"
Radicand = @Number !Pi / Pi / TexFraction / Group / fraction:VulgarFraction { return createConstant(fraction); }

TexFraction
  = "\\" [dt]? "frac" _ numerator:TexArgument _ denominator:TexArgument
    { return createNode("fraction", { numerator, denominator }); }

TexArgument
  = &"{" @Group
  / [0-9] { return createConstant(Number(text())); }

TexMatrix
  = "\\begin{" ("pmatrix" / "bmatrix" / "matrix" / "smallmatrix" / "array") "}" ("{" [lcr]+ "}")?
    _ content:Rows _ "\\end{" [a-z]+ "}"
    { return createNode("group", { content }); }

// NumPy, PyTorch, SymPy and R
Call
  = ("\\operatorname{diag}" / "\\"? Module? "diag") _ operand:Group
    { return createNode("diagonal", { operand }); }
  / Module? ("array" / "tensor" / "matrix" &"([" / "float" Digits? / IntegerType / "c") "(" _
    content:Rows (_ "dtype=" [a-z0-9.]+)? _ ")"
    { return createNode("group", { content }); }

// int(3.7) would truncate its argument.
IntegerType = "int" Digits? &("(" "-"? Digits ")")

Module = ("np" / "numpy" / "math") "."

Group
  = !{ return isLoose; } "\\left"? open:Open _ content:Rows _ "\\right"? close:Close
    &{ return "([{<".indexOf(open) === ")]}>".indexOf(close); }
    { return createNode("group", { content }); }
  / &{ return isLoose; } @LooseGroup

Open  = [([{<] / "\\" @"{" / "\\langle" { return "<"; }
Close = [)\]}>] / "\\" @"}" / "\\rangle" { return ">"; }

// Numbers

// "1 000/3" has a group of digits, not a numerator.
MixedNumber
  = IsScalar whole:Integer __ !"0" numerator:Integer "/" denominator:Integer percent:(_ PercentSign)?
    &{ return numerator < denominator; }
    {
      const operand = createConstant(whole + numerator / denominator);
      return percent ? createNode("percentage", { operand }) : operand;
    }

Number = GroupedNumber / Decimal

GroupedNumber
  = head:LeadingGroup groups:(NumberComma @DigitGroup)+ fraction:$("." Digits?)? !"e"
    {
      const isAmbiguous = groups.length === 1 && !fraction;
      return createNumber(head + groups.join("") + fraction, 0, isAmbiguous);
    }
  / IsScalar head:LeadingGroup groups:(Space @DigitGroup)+ fraction:(DecimalPoint @Digits)?
    { return createNumber(`${head}${groups.join("")}.${fraction ?? ""}`); }

LeadingGroup = $([1-9] [0-9]|..2|)
DigitGroup   = @$[0-9]|3| ![0-9]

Decimal
  = whole:Digits fraction:(DecimalPoint @Digits / TrailingPoint { return ""; })?
    exponent:DecimalExponent?
    { return createNumber(`${whole}.${fraction ?? ""}`, exponent); }
  / ("." / IsScalar NumberComma) fraction:Digits exponent:DecimalExponent?
    { return createNumber(`.${fraction}`, exponent); }

DecimalPoint    = "." / NumberComma
NumberComma     = "{,}" / &{ return hasDecimalComma; } ","
TrailingPoint   = "." / IsScalar &{ return options.isSaved; } NumberComma
DecimalExponent = "e" @$(Sign? Digits)
Integer         = Digits { return Number(text()); }
Digits          = $[0-9]+

VulgarFraction
  = [¼-¾⅐-⅞]
    {
      const [numerator, denominator] = text().normalize("NFKD").split("\u2044");
      return numerator / denominator;
    }

Space = " " / &"\\" ("\\" [,;:! ] / "\\quad" / "\\displaystyle")
_  = Space*
__ = Space+

// Version 1 of the progress format holds lists whose brackets were read as mere separators, such
// as "(0.6, 0.8" and "(4, 1), (1, 2)/2". This start rule is tried for saved responses only.
// With the option `isVector`, row breaks are ignored.

LooseList // start rule
  = (_ Module? "array")? items:(@Term &(LooseSeparator / !.) / LooseSeparator)*
    &{ return items.some((item) => item.type); }
    tail:(&"/" &{ return (hasDecimalComma = true); } @ProductTail+)? _
    {
      const rows = [[]];
      for (const item of items) {
        if (item.type) rows.at(-1).push(item);
        else if (item === ";") rows.push([]);
      }
      const list = createNode("list", {
        rows: options.isVector ? [rows.flat()] : rows.filter((row) => row.length),
      });
      return createProduct(list, tail ?? []);
    }

LooseSeparator
  = [)\]] [ ,]* &[([] { return ";"; }
  / $([ ;()[\]] / Comma)

// A bracket groups only beside an operator or a root.
LooseGroup
  = start:("" { return offset(); }) "(" _ content:Term _ ")"
    (&(_ ([*/] / RootSign)) / &{ return /(?:[*/√^]|sqrt) *$/.test(input.slice(0, start)); })
    { return createNode("group", { content }); }

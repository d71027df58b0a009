// The parser's own tokenizer has no `raw`, no names outside ASCII and no line numbers, and it can
// remove the newline after every tag or after none.

/** A token as the parser takes it, and where it is in the source. */
export interface Token {
  readonly type: string;
  readonly value: string;
  readonly offset: number;
}

export interface Tag {
  readonly start: number;
  readonly end: number;
  /** A statement or a comment, as opposed to `{{ … }}`. */
  readonly isBlock: boolean;
  /** None for a tag that only bounds text: a comment, `raw` or `endraw`. */
  readonly tokens: readonly Token[];
}

/** Each group is named for its token's type. */
const TOKEN =
  /(?<StringLiteral>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<NumericLiteral>(?<=\.)\d+|\d[\d_]*(?:\.\d+)?(?:e[-+]?\d+)?)|(?<Identifier>[\p{L}_][\p{L}\p{M}\p{N}_]*)|(?<ComparisonBinaryOperator>[<>=!]=|[<>])|(?<AdditiveBinaryOperator>[-+~])|(?<ExponentiationBinaryOperator>\*\*)|(?<MultiplicativeBinaryOperator>\/\/|[*/%])|[()[\]{},.:|=]/suy;

const PUNCTUATION: Readonly<Record<string, string>> = {
  "(": "OpenParen",
  ")": "CloseParen",
  "[": "OpenSquareBracket",
  "]": "CloseSquareBracket",
  "{": "OpenCurlyBracket",
  "}": "CloseCurlyBracket",
  ",": "Comma",
  ".": "Dot",
  ":": "Colon",
  "|": "Pipe",
  "=": "Equals",
};

const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  b: "\b",
  f: "\f",
  v: "\v",
  "\\": "\\",
  '"': '"',
  "'": "'",
};

export function syntaxError(source: string, offset: number, problem: string): SyntaxError {
  const before = source.slice(0, offset).split("\n");
  const near = source.slice(Math.max(offset - 20, offset - before.at(-1)!.length), offset + 20);
  return new SyntaxError(
    `Line ${before.length} of the template, near ${JSON.stringify(near)}: ${problem} ` +
      `Put text that only looks like Jinja between {% raw %} and {% endraw %}.`,
  );
}

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** Every tag, in order. What lies between them is text. */
export function readTags(source: string): Tag[] {
  const tags: Tag[] = [];
  const skip = (pattern: RegExp, from: number, closer: string): void => {
    const match = matchAt(pattern, source, from);
    if (!match) throw syntaxError(source, from, `${closer} is missing.`);
    tags.push({ start: match.index, end: pattern.lastIndex, isBlock: true, tokens: [] });
  };
  for (let open; (open = matchAt(/\{[{%#]/g, source, tags.at(-1)?.end ?? 0));) {
    // `generation` marks the assistant's text in chat templates, and prints nothing.
    const inert = /\{%[-+]?\s*(raw|(?:end)?generation)\s*[-+]?%\}/y;
    const name = matchAt(inert, source, open.index)?.[1];
    if (open[0] === "{#") skip(/\{#.*?#\}/sy, open.index, "#}");
    else if (name) skip(inert, open.index, "%}");
    else tags.push(readTag(source, open.index));
    if (name === "raw") skip(/\{%[-+]?\s*endraw\s*[-+]?%\}/g, inert.lastIndex, "{% endraw %}");
  }
  return tags;
}

function readTag(source: string, start: number): Tag {
  const isBlock = source[start + 1] === "%";
  const [kind, closer] = isBlock ? ["Statement", /[-+]?%\}/y] : ["Expression", /-?\}\}/y];
  const tokens: Token[] = [{ type: `Open${kind}`, value: "", offset: start }];
  let offset = start + matchAt(/..[-+]?/y, source, start)![0].length;
  for (let braces = 0; ;) {
    offset += matchAt(/\s*/y, source, offset)![0].length;
    if (braces === 0 && matchAt(closer, source, offset)) break;
    const match = matchAt(TOKEN, source, offset);
    if (!match) {
      const problem = source[offset] ? `${source[offset]} is unexpected.` : "A tag is not closed.";
      throw syntaxError(source, source[offset] ? offset : start, problem);
    }
    const [text] = match;
    const type = Object.entries(match.groups!).find(([, it]) => it)?.[0] ?? PUNCTUATION[text]!;
    tokens.push({ type, value: valueOf(type, text), offset });
    braces += Number(text === "{") - Number(text === "}");
    offset += text.length;
  }
  tokens.push({ type: `Close${kind}`, value: "", offset });
  return { start, end: closer.lastIndex, isBlock, tokens: testsAsFilters(withAsCall(tokens)) };
}

function valueOf(type: string, text: string): string {
  // The parser knows a float by its point.
  if (type === "NumericLiteral") return text.replaceAll("_", "").replace(/^(\d+)e/, "$1.0e");
  if (type !== "StringLiteral") return text;
  return text
    .slice(1, -1)
    .replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/gs, (whole, code: string) =>
      code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
    );
}

/** A name that no template can write. */
export const WITH = "with block";

/** The parser has no `with`, so `{% with a = 1 %}` becomes a call block of `WITH`(a = 1). */
function withAsCall(tokens: readonly Token[]): readonly Token[] {
  const [open, word] = tokens as [Token, Token];
  if (open.type !== "OpenStatement" || !/^(end)?with$/.test(word.value)) return tokens;
  const token = (type: string, value = ""): Token => ({ ...word, type, value });
  if (word.value === "endwith") return [open, token("Identifier", "endcall"), ...tokens.slice(2)];
  const call = [token("Identifier", "call"), token("Identifier", WITH), token("OpenParen")];
  return [open, ...call, ...tokens.slice(2, -1), token("CloseParen"), tokens.at(-1)!];
}

/** The parser takes no arguments for a test, so `x is not gt 3` becomes the filter `is not gt`(3). */
function testsAsFilters(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  const wordAt = (at: number): string =>
    tokens[at]?.type === "Identifier" ? tokens[at].value : "";
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const add = (type: string, value = ""): number => result.push({ ...token, type, value });
    if (wordAt(at) !== "is" || tokens[at - 1]?.type === "Dot" || !wordAt(at + 1)) {
      result.push(token);
      continue;
    }
    const verb = wordAt(at + 1) === "not" ? "is not" : "is";
    at += verb.split(" ").length;
    add("Pipe");
    add("Identifier", `${verb} ${wordAt(at)}`);
    if (["and", "or", "if", "else", "is", "in", "not"].includes(wordAt(at + 1))) continue;
    const end = endOfOperand(tokens, at + 1);
    if (end === at + 1) continue;
    add("OpenParen");
    result.push(...tokens.slice(at + 1, end));
    add("CloseParen");
    at = end - 1;
  }
  return result;
}

/** Where a literal or a name that starts at `start` ends, with its fields, indexes and calls. */
function endOfOperand(tokens: readonly Token[], start: number): number {
  if (!/Literal|Identifier|Open.*Bracket/.test(tokens[start]!.type)) return start;
  const opens = (at: number): boolean => tokens[at]!.type.startsWith("Open");
  let at = start;
  for (let depth = 0; at < tokens.length - 1; at++) {
    const joined = tokens[at]!.type === "Dot" || tokens[at - 1]!.type === "Dot" || opens(at);
    if (depth === 0 && at > start && !joined) break;
    depth += Number(opens(at)) - Number(tokens[at]!.type.startsWith("Close"));
  }
  return at;
}

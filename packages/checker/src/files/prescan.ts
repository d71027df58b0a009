// Decides from text alone, without the compiler, which files and imports cannot lead to a tool.
// It may answer "may" too often, which only costs a parse.
import { memo } from "../memo.js";
import { namesUs } from "../syntax/our-names.js";
import type { ImportGraph } from "./import-graph.js";

/** What a file that never names us can do with a tool, or with our decorator, that it imports. */
const SHAPES = [
  // `class A extends B`, unless B is a built-in error. Comments and type parameters may intervene.
  /\bclass\b\s*(?:[^\s<{/]+\s*)?(?:[</]|extends\b(?!\s+Error\s*\{))/,
  // `declare(MyTool)`: a call whose one argument is named like a class.
  /\(\s*(?:\w+\.)?(?!(?:Boolean|Number|String)\b)[_$]*[A-Z\u00c0-\uffff][\w$\u00c0-\uffff]*,?\s*\)/,
  // `[MyTool, OtherTool].forEach(declare)`.
  /\]\.forEach\(/,
];

/** A decorator, as opposed to a JSDoc tag or a scoped package's name. */
const DECORATOR = /(?:^|[;}=(]|\b(?:export|default|return))[ \t]*@[\p{L}_$(]/mu;

const hasShape = (text: string): boolean =>
  SHAPES.some((shape) => shape.test(text)) || (text.includes("class") && DECORATOR.test(text));

export class Prescan {
  readonly #leadsToUs = new Map<string, boolean>();
  readonly #importLeadsToUs = new Map<string, boolean>();

  /** @param limit How many files one question may read. Past it, the answer is "may". */
  constructor(
    private readonly graph: ImportGraph,
    private readonly limit: number,
  ) {}

  /** Whether a file is worth parsing. Most files of most projects are not. */
  mayHoldTool(path: string, text: string): boolean {
    return namesUs(text) || (hasShape(text) && this.#search(this.graph.importsIn(path, text)));
  }

  /** Whether a file names us, or imports one that does, however indirectly. */
  mayLeadToUs(path: string): boolean {
    return this.#search([path]);
  }

  importMayLeadToUs(specifier: string, importer: string): boolean {
    return memo(this.#importLeadsToUs, `${importer}\0${specifier}`, () =>
      this.#search(this.graph.targetsOf(specifier, importer)),
    );
  }

  #search(starts: readonly string[]): boolean {
    const known = this.#leadsToUs;
    const importers = new Map<string, string | undefined>(starts.map((path) => [path, undefined]));
    for (const path of importers.keys()) {
      if (known.get(path) === false) continue;
      if (importers.size > this.limit) return true;
      if (known.get(path) || this.graph.namesUs(path)) {
        for (let at: string | undefined = path; at; at = importers.get(at)) known.set(at, true);
        return true;
      }
      for (const next of this.graph.importsOf(path))
        if (!importers.has(next)) importers.set(next, path);
    }
    for (const path of importers.keys()) known.set(path, false);
    return false;
  }
}

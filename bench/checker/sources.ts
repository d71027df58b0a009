// The text of each kind of file in the generated project.

export const moduleName = (index: number): string => `module-${index}`;

/** About 90 lines of ordinary application code. Every fifth module subclasses one that it imports. */
export function ordinaryModule(
  index: number,
  imports: readonly (readonly [number, string])[],
): string {
  const parent = index % 5 === 0 ? imports[0]?.[0] : undefined;
  const lines = imports.map(
    ([other, path]) =>
      `import { ${other === parent ? `Store${other}, ` : ""}summarize${other}, type Item${other} } from "${path}";`,
  );
  const related = imports.map(([other]) => `  readonly related${other}?: readonly Item${other}[];`);
  const details = imports.map(([other]) => `    summarize${other}(item.related${other} ?? []),`);
  return `${lines.join("\n")}

export type Status${index} = "draft" | "open" | "closed";

/** One row of the store. */
export interface Item${index} {
  readonly id: string;
  readonly title: string;
  readonly status: Status${index};
  readonly amount: number;
  readonly tags: readonly string[];
${related.join("\n")}
}

export type Change${index} =
  | { readonly kind: "rename"; readonly title: string }
  | { readonly kind: "tag"; readonly tags: readonly string[] }
  | { readonly kind: "close" };

export function applyChange${index}(item: Item${index}, change: Change${index}): Item${index} {
  switch (change.kind) {
    case "rename":
      return { ...item, title: change.title.trim() };
    case "tag":
      return { ...item, tags: [...new Set([...item.tags, ...change.tags])].sort() };
    case "close":
      return { ...item, status: "closed" };
  }
}

export function groupBy${index}<K extends keyof Item${index}>(items: readonly Item${index}[], key: K) {
  const groups = new Map<Item${index}[K], Item${index}[]>();
  for (const item of items) {
    groups.set(item[key], [...(groups.get(item[key]) ?? []), item]);
  }
  return groups;
}

/** A line for each status, largest total first. */
export function summarize${index}(items: readonly Item${index}[]): string {
  return [...groupBy${index}(items, "status")]
    .map(([status, group]) => ({
      status,
      total: group.reduce((sum, { amount }) => sum + amount, 0),
    }))
    .filter(({ total }) => total > 0)
    .sort((a, b) => b.total - a.total)
    .map(({ status, total }) => \`\${status}: \${total.toFixed(2)}\`)
    .join("\\n");
}

export function describe${index}(item: Item${index}): string[] {
  return [
    item.title,
${details.join("\n")}
  ].filter((line) => line !== "");
}

export class Store${index}${parent === undefined ? "" : ` extends Store${parent}`} {
  readonly #items = new Map<string, Item${index}>();

  async load${index}(fetchPage: (page: number) => Promise<Item${index}[]>): Promise<number> {
    const pages = await Promise.all([1, 2, 3].map((page) => fetchPage(page)));
    for (const item of pages.flat()) this.#items.set(item.id, item);
    return this.#items.size;
  }

  update${index}(id: string, changes: readonly Change${index}[]): Item${index} {
    const item = this.#items.get(id);
    if (!item) throw new RangeError(\`No item has the id \${id}.\`);
    const next = changes.reduce(applyChange${index}, item);
    this.#items.set(id, next);
    return next;
  }

  search${index}(filter: Partial<Pick<Item${index}, "status" | "title">>): Item${index}[] {
    return [...this.#items.values()].filter(
      (item) =>
        (filter.status === undefined || item.status === filter.status) &&
        item.title.includes(filter.title ?? ""),
    );
  }
}
`;
}

/** What the tools share: a renaming barrel, positions, an abstract base, a mixin and a helper. */
export const KIT: Readonly<Record<string, string>> = {
  "index.ts": `export { BaseTool as Tool, InjectPrompt as Inject } from "inject-prompt";
export * from "./labelled.js";
export * from "./notes.js";
export * from "./positions.js";
export * from "./project-tool.js";
`,
  "positions.ts": `export const USUAL = { chat: "system_msg_prompt", desk: "system_prompt" } as const;\n`,
  "project-tool.ts": `import { BaseTool } from "inject-prompt";

export abstract class ProjectTool extends BaseTool {
  protected heading(): string {
    return \`# \${this.name}\`;
  }
}
`,
  "labelled.ts": `import type { BaseTool } from "inject-prompt";

export function Labelled<T extends abstract new (...args: any[]) => BaseTool>(Base: T) {
  abstract class WithLabel extends Base {
    readonly label = "tool";
  }
  return WithLabel;
}
`,
  "notes.ts": `import { readFileSync } from "node:fs";

export const loadNotes = (): string => readFileSync("notes.md", "utf8");
`,
};

const LEGAL = `{ chat: "after_input_msg_prompt", desk: null }`;

interface ToolParts {
  readonly positions: readonly string[];
  readonly isTool: boolean;
  readonly hook: (text: string) => string;
}

const hookReturning = (extra: string) => (text: string) =>
  `formatPrompt() {\n    return ${text}${extra};\n  }`;

/** The faults that can be planted, each as a change to a legal tool. */
export const FAULTS = {
  "missing-hook": { hook: () => "" },
  "missing-declaration": { positions: [] },
  "no-position": { positions: ["{ chat: null, desk: null }"] },
  "invalid-chat-position": { positions: [`{ chat: "reformat_input_prompt", desk: null }`] },
  "invalid-desk-position": { positions: [`{ chat: null, desk: "system_promt" }`] },
  "async-hook": { hook: (text) => `async ${hookReturning("")(text)}` },
  "field-hook": { hook: (text) => `formatPrompt = () => ${text};` },
  "final-override": {
    hook: (text) => `${hookReturning("")(text)}\n\n  toPrompt() {\n    return null;\n  }`,
  },
  "duplicate-declaration": { positions: [LEGAL, LEGAL] },
  "not-a-tool": { isTool: false },
  "hook-io": { hook: hookReturning(" + kit.loadNotes()") },
} satisfies Record<string, Partial<ToolParts>>;

export type FaultCode = keyof typeof FAULTS;

/** Four ways to write a tool, as its decorator, its position and its base. */
const STYLES = [
  ["InjectPrompt", LEGAL, "BaseTool"],
  ["kit.Inject", "kit.USUAL", "kit.Tool"],
  ["InjectPrompt", "{ ...kit.USUAL, desk: null }", "kit.ProjectTool"],
  ["kit.Inject", LEGAL, "kit.Labelled(kit.ProjectTool)"],
] as const;

/** A tool whose hook calls a helper in an ordinary module. */
export function toolModule(
  index: number,
  [helper, path]: readonly [number, string],
  fault?: FaultCode,
): string {
  const [decorator, position, base] = STYLES[index % STYLES.length] ?? STYLES[0];
  const legal: ToolParts = { positions: [position], isTool: true, hook: hookReturning("") };
  const { positions, isTool, hook }: ToolParts = { ...legal, ...(fault && FAULTS[fault]) };
  const body = `${positions.map((argument) => `@${decorator}(${argument})\n`).join("")}export class Tool${index}${isTool ? ` extends ${base}` : ""} {
  readonly name = "tool_${index}";
  readonly description = "Keeps the items that the model has looked up.";
  readonly #items: Item${helper}[] = [];

  async execute() {
    const response = await fetch("https://example.com/items/${index}");
    this.#items.push(...((await response.json()) as Item${helper}[]));
    return \`Now holding \${this.#items.length} items.\`;
  }

  ${hook(`summarize${helper}(this.#items)`)}
}
`;
  const direct = ["BaseTool", "InjectPrompt"].filter((name) => body.includes(name));
  return [
    direct.length > 0 && `import { ${direct.join(", ")} } from "inject-prompt";`,
    body.includes("kit.") && `import * as kit from "@app/kit/index.js";`,
    `import { summarize${helper}, type Item${helper} } from "${path}";\n`,
    body,
  ]
    .filter(Boolean)
    .join("\n");
}

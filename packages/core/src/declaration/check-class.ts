// The run time's side of the declaration rules: it reads facts from prototypes, and throws.
import {
  type ClassFacts,
  type DeclarationFacts,
  type Fault,
  FINAL_METHODS,
  type FinalMethod,
  judgeClass,
} from "./class-rules.js";
import { CODES } from "./codes.js";
import { getPromptPosition, ownPosition } from "./metadata.js";
import { brandKey } from "../brand.js";

const TOOL_BRAND = brandKey("BaseTool");

export function throwFault({ code, message }: Fault): never {
  throw Object.assign(new CODES[code].throws(message), { code });
}

/** At import. The class may be abstract, which only its source can tell. */
export function checkDecoration(
  target: unknown,
  className: string,
  declaration: DeclarationFacts,
): asserts target is object {
  const isClass = typeof target === "function";
  const earlier = isClass ? ownPosition(target) : undefined;
  enforce({
    ...memberFacts((isClass && target.prototype) || {}, false),
    className,
    declarations: earlier ? [earlier, declaration] : [declaration],
    inheritsDeclaration: false,
    instantiable: false,
  });
}

/** At construction, when only methods exist, and at registration, when fields do too. */
export function checkInstance(tool: object): void {
  enforce({
    ...memberFacts(tool, true),
    className: tool.constructor.name || "An anonymous class",
    declarations: [],
    inheritsDeclaration: getPromptPosition(tool) !== null,
    instantiable: true,
  });
}

function enforce(facts: ClassFacts): void {
  const [fault] = judgeClass(facts);
  if (fault) throwFault(fault);
}

function memberFacts(
  start: object,
  isInstance: boolean,
): Pick<ClassFacts, "isTool" | "hook" | "overrides"> {
  const chain = chainBelowBaseTool(start);
  const owner = (member: string): object | undefined =>
    chain.find((link) => Object.hasOwn(link, member));
  const hookOwner = owner("formatPrompt");
  const isField = isInstance && hookOwner === start;
  return {
    isTool: TOOL_BRAND in start,
    hook: !hookOwner ? "none" : isField ? "field" : kindOfHook(hookOwner),
    overrides: (Object.keys(FINAL_METHODS) as FinalMethod[]).filter(owner),
  };
}

function chainBelowBaseTool(start: object): object[] {
  const chain: object[] = [];
  for (
    let link = start;
    link && !Object.hasOwn(link, TOOL_BRAND);
    link = Object.getPrototypeOf(link)
  ) {
    chain.push(link);
  }
  return chain;
}

function kindOfHook(owner: object): ClassFacts["hook"] {
  const { value, get, set } = Object.getOwnPropertyDescriptor(owner, "formatPrompt") ?? {};
  if (get || set) return "field";
  if (typeof value !== "function") return "none";
  // Async functions and generators each have a tag; ordinary functions have none.
  return Symbol.toStringTag in value ? "async" : "method";
}

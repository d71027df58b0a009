import type { DeclarationCode } from "./codes.js";
import { REASONS, type ToolForm } from "./fault-wording.js";
import { judgePosition, judgeUntrustedPosition } from "./position-rules.js";
import { FAMILIES, type Family } from "./positions.js";

/** The methods that belong to the framework, and the one to write instead. */
export const FINAL_METHODS = { toPrompt: "formatPrompt", invoke: "execute" } as const;

export type FinalMethod = keyof typeof FINAL_METHODS;

/** Stands for a position that the checker cannot evaluate. No rule fires on it. */
export const UNKNOWN_POSITION = Symbol("unknown position");

/** A decorator's argument; `"malformed"` when it is not one object. A missing key is `undefined`. */
export type DeclarationFacts = Readonly<Record<Family, unknown>> | "malformed";

/** What is known about a class. The run time reads it from prototypes, the checker from source. */
export interface ClassFacts {
  readonly className: string;
  readonly isTool: boolean;
  /** The class's own decorators, in the order they are applied. */
  readonly declarations: readonly DeclarationFacts[];
  readonly inheritsDeclaration: boolean;
  /** False for a class that may only be a base: it can leave declaring to its subclasses. */
  readonly instantiable: boolean;
  /** The effective `formatPrompt`. Generators are `"async"`, and accessors are `"field"`. */
  readonly hook: "none" | "method" | "async" | "field";
  readonly overrides: readonly FinalMethod[];
  /** The effective declaration, own or inherited, of a tool whose `untrusted` is known to be true. */
  readonly untrustedAt?: DeclarationFacts | undefined;
  /** It changes the wording of repairs, and never a verdict. Default: `"class"`. */
  readonly form?: ToolForm;
}

export interface Fault {
  readonly code: DeclarationCode;
  readonly message: string;
  /** The legal position that was probably meant. */
  readonly suggestion?: string;
  /** The overridden method, for `final-override`. */
  readonly method?: FinalMethod;
  /** The first family that has a system position, for `untrusted-in-system`. */
  readonly family?: Family;
}

/** Every fault of a class, in the order of the checks. The run time throws the first. */
export function judgeClass(facts: ClassFacts): Fault[] {
  const { className, declarations, hook, instantiable, untrustedAt, form = "class" } = facts;
  const fault = (code: DeclarationCode & keyof typeof REASONS.class): Fault => ({
    code,
    message: `${className} ${REASONS[form][code]}`,
  });
  const [declaration] = declarations;
  if (!facts.isTool) return declaration ? [fault("not-a-tool")] : [];

  const faults: Fault[] = [];
  const needsHook = declaration !== undefined || (facts.inheritsDeclaration && instantiable);
  const needsDeclaration = hook !== "none" && instantiable && !facts.inheritsDeclaration;
  if (hook === "none" && needsHook) faults.push(fault("missing-hook"));
  if (hook === "field") faults.push(fault("field-hook"));
  else if (needsDeclaration && !declaration) faults.push(fault("missing-declaration"));

  if (declaration === "malformed") faults.push(malformedDeclaration(className, form));
  else if (declaration?.chat === null && declaration.desk === null)
    faults.push(fault("no-position"));
  else if (declaration) faults.push(...positionFaults(className, declaration));

  if (hook === "async") faults.push(fault("async-hook"));
  faults.push(...facts.overrides.map((method) => finalOverride(className, method)));
  if (declarations.length > 1) faults.push(fault("duplicate-declaration"));
  if (untrustedAt && untrustedAt !== "malformed")
    faults.push(...trustFaults(className, untrustedAt));
  return faults;
}

/** For `InjectPrompt("a", "b")` and a bare `@InjectPrompt`, where the first missing key is `chat`. */
export function malformedDeclaration(className: string, form: ToolForm = "class"): Fault {
  return { code: "invalid-chat-position", message: `${className} ${REASONS[form].malformed}` };
}

function positionFaults(className: string, declaration: Record<Family, unknown>): Fault[] {
  return FAMILIES.flatMap((family): Fault[] => {
    const value = declaration[family];
    const problem = value === UNKNOWN_POSITION ? undefined : judgePosition(family, value);
    if (!problem) return [];
    const { reason, suggestion } = problem;
    return [{ code: `invalid-${family}-position`, message: `${className} ${reason}`, suggestion }];
  });
}

/** One fault at most, which names each system position. */
function trustFaults(className: string, declaration: Record<Family, unknown>): Fault[] {
  const problem = judgeUntrustedPosition(declaration);
  if (!problem) return [];
  const { reason, family } = problem;
  return [{ code: "untrusted-in-system", message: `${className} ${reason}`, family }];
}

function finalOverride(className: string, method: FinalMethod): Fault {
  return {
    code: "final-override",
    message:
      `${className} overrides ${method}, which is final: it holds the framework's guarantees. ` +
      `Put the code in ${FINAL_METHODS[method]} instead.`,
    method,
  };
}

import { isObject } from "../shapes.js";
import type { BaseTool } from "../tool/base-tool.js";
import type { HookResult } from "../tool/hook.js";
import { checkDecoration, throwFault } from "./check-class.js";
import { type DeclarationFacts, malformedDeclaration } from "./class-rules.js";
import type { Declaration, Given, Spelling } from "./declaration-types.js";
import { recordPosition } from "./metadata.js";
import type { PromptPosition } from "./positions.js";

// These three are unexported aliases, which `tsc` can write out in the declarations of a user who
// exports a decorator.

/** By `prototype`, not by a construct signature, which would refuse private constructors. */
type ToolClass = { readonly prototype: BaseTool & Hook<HookResult> };

type Hook<Result> = { formatPrompt(...args: never[]): Result };

/** Asks for `toPrompt`, not a whole `BaseTool`, which a tool with a wrong hook is not. */
type ClassReason<Class> = Class extends { readonly prototype: infer Instance }
  ? Instance extends { toPrompt: unknown }
    ? Instance extends Hook<infer Result>
      ? Result extends PromiseLike<unknown> | Iterator<unknown> | AsyncIterator<unknown>
        ? "Error: formatPrompt must return at once; do the waiting in prepare or execute"
        : Result extends HookResult
          ? never
          : "Error: formatPrompt must return a string, a BasePrompt, null or undefined"
      : "Error: a decorated tool needs a formatPrompt method"
    : "Error: a decorated class must extend BaseTool"
  : "Error: InjectPrompt takes a class";

/**
 * Declares where a tool's `formatPrompt` text goes, for both model families. It serves standard
 * and experimental decorators, and plain JavaScript: `InjectPrompt({ chat, desk })(MyTool)`.
 */
export function InjectPrompt<const Chat, const Desk>(
  position: Declaration<Chat, Desk> | Given<Chat, Desk> | Spelling,
  ...none: Spelling[]
): <Class>(
  target: (Class & ToolClass) | ClassReason<Class>,
  context?: { readonly kind: "class" },
) => Class;
export function InjectPrompt(position: unknown, ...rest: unknown[]): unknown {
  // A bare @InjectPrompt: there will be no second call to report from.
  if (typeof position === "function") throwFault(malformedDeclaration(nameOf(position, rest[0])));

  const declaration = rest.length > 0 ? "malformed" : readDeclaration(position);
  return (target: unknown, context?: unknown): unknown => {
    checkDecoration(target, nameOf(target, context), declaration);
    recordPosition(target, declaration as PromptPosition);
    return target;
  };
}

function readDeclaration(position: unknown): DeclarationFacts {
  if (!isObject(position)) return "malformed";
  const { chat, desk } = position;
  return Object.freeze({ chat, desk });
}

/** Some compilers rename a decorated class, but a standard decorator's context has its real name. */
function nameOf(target: unknown, context: unknown): string {
  type Named = { name?: unknown } | null | undefined;
  const name =
    typeof context === "string" ? context : ((context as Named)?.name ?? (target as Named)?.name);
  return typeof name === "string" && name ? name : "An anonymous class";
}

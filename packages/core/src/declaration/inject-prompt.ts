import type { BaseTool } from "../tool/base-tool.js";
import type { HookResult } from "../tool/hook.js";
import { checkDecoration, throwFault } from "./check-class.js";
import { type DeclarationFacts, malformedDeclaration } from "./class-rules.js";
import type { CheckedDeclaration, PositionArgument } from "./declaration-types.js";
import { recordPosition } from "./metadata.js";
import type { PromptPosition } from "./positions.js";

/** By `prototype`, not by a construct signature, which would refuse private constructors. */
interface InjectingToolClass {
  readonly prototype: BaseTool & { formatPrompt(...args: never[]): HookResult };
}

/**
 * Declares where a tool's `formatPrompt` text goes, for both model families. It serves standard
 * and experimental decorators, and plain JavaScript: `InjectPrompt({ chat, desk })(MyTool)`.
 */
export function InjectPrompt<
  const Chat extends PositionArgument<"chat">,
  const Desk extends PositionArgument<"desk">,
>(
  position: CheckedDeclaration<Chat, Desk>,
): <
  Class extends
    InjectingToolClass | "Error: needs a BaseTool with a synchronous formatPrompt method",
>(
  target: Class,
  context?: ClassDecoratorContext | object,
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
  if (typeof position !== "object" || !position || Array.isArray(position)) return "malformed";
  const { chat, desk } = position as Record<string, unknown>;
  return Object.freeze({ chat, desk });
}

/** Some compilers rename a decorated class, but a standard decorator's context has its real name. */
function nameOf(target: unknown, context: unknown): string {
  type Named = { name?: unknown } | null | undefined;
  const name =
    typeof context === "string" ? context : ((context as Named)?.name ?? (target as Named)?.name);
  return typeof name === "string" && name ? name : "An anonymous class";
}

import { BaseTool, type ChatPosition, InjectPrompt, type PromptContext } from "inject-prompt";

export const POSITIONS = [
  "system_msg_prompt",
  "before_input_msg_prompt",
  "after_input_msg_prompt",
  "after_intermediate_msg_prompt",
] as const satisfies ChatPosition[];

/** A tool that only injects, at a position that is chosen at run time. */
export function note(
  name: string,
  chat: ChatPosition,
  text: (ctx: PromptContext) => string,
): BaseTool {
  // inject-prompt-ignore unresolved
  @InjectPrompt({ chat, desk: null })
  class Note extends BaseTool {
    readonly name = name;
    readonly description = "A note.";
    formatPrompt(ctx: PromptContext): string {
      return text(ctx);
    }
  }
  return new Note();
}

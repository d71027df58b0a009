import { BaseTool, InjectPrompt } from "inject-prompt";

// A near miss for system_msg_prompt.
@InjectPrompt({ chat: "system_message_prompt", desk: "system_prompt" })
export class Preferences extends BaseTool {
  readonly name = "preferences";
  readonly description = "Remember what the user prefers.";
  #note = "";

  execute({ note }: { note: string }) {
    this.#note = note;
    return "Saved.";
  }

  formatPrompt() {
    return this.#note;
  }
}

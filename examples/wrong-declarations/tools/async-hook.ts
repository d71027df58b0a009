import { BaseTool, InjectPrompt } from "inject-prompt";

// The hook must return its text, not a promise of it.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class SlowNotepad extends BaseTool {
  readonly name = "slow_notepad";
  readonly description = "Keep a note for later.";
  #note = "";

  execute({ note }: { note: string }) {
    this.#note = note;
    return "Saved.";
  }

  async formatPrompt() {
    return this.#note;
  }
}

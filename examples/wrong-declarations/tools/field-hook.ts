import { BaseTool, InjectPrompt } from "inject-prompt";

// A field exists only on instances, where the decorator cannot see it.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class ArrowNotepad extends BaseTool {
  readonly name = "arrow_notepad";
  readonly description = "Keep a note for later.";
  #note = "";

  execute({ note }: { note: string }) {
    this.#note = note;
    return "Saved.";
  }

  formatPrompt = () => this.#note;
}

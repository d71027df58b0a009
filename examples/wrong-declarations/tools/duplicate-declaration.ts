import { BaseTool, InjectPrompt } from "inject-prompt";

// One decorator declares both families.
@InjectPrompt({ chat: "system_msg_prompt", desk: null })
@InjectPrompt({ chat: null, desk: "system_prompt" })
export class TwiceDeclared extends BaseTool {
  readonly name = "twice_declared";
  readonly description = "Keep a note for later.";
  #note = "";

  execute({ note }: { note: string }) {
    this.#note = note;
    return "Saved.";
  }

  formatPrompt() {
    return this.#note;
  }
}

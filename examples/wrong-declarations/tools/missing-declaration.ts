import { BaseTool } from "inject-prompt";

// Nothing says where the hook's text goes.
export class Notepad extends BaseTool {
  readonly name = "notepad";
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

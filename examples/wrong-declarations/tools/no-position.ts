import { BaseTool, InjectPrompt } from "inject-prompt";

// Silent for both families, so the hook would never be called.
@InjectPrompt({ chat: null, desk: null })
export class MuteNotepad extends BaseTool {
  readonly name = "mute_notepad";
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

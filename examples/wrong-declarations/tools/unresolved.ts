import { BaseTool, type ChatPosition, InjectPrompt } from "inject-prompt";

// The position is known only at run time, so the checker cannot vouch for it.
@InjectPrompt({ chat: process.env.NOTE_POSITION as ChatPosition, desk: null })
export class MovableNotepad extends BaseTool {
  readonly name = "movable_notepad";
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

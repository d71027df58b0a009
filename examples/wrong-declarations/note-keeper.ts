import { BaseTool } from "inject-prompt";

/** Right as it stands: an abstract base may have a hook, and leave declaring to its subclasses. */
export abstract class NoteKeeper extends BaseTool {
  readonly description = "Keep a note for later.";
  protected note = "";

  execute({ note }: { note: string }) {
    this.note = note;
    return "Saved.";
  }

  override formatPrompt() {
    return this.note;
  }
}

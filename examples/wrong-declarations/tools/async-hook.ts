import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// The hook must return its text, not a promise of it.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class SlowNotepad extends NoteKeeper {
  readonly name = "slow_notepad";

  override async formatPrompt() {
    return this.note;
  }
}

import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// A field exists only on instances, where the decorator cannot see it.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class ArrowNotepad extends NoteKeeper {
  readonly name = "arrow_notepad";

  override formatPrompt = () => this.note;
}

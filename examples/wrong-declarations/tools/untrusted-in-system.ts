import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// Other people write these notes, so their text must not get the system's authority.
@InjectPrompt({ chat: "system_msg_prompt", desk: null })
export class PublicNotepad extends NoteKeeper {
  readonly name = "public_notepad";
  override readonly untrusted = true;
}

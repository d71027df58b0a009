import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// Silent for both families, so the hook would never be called.
@InjectPrompt({ chat: null, desk: null })
export class MuteNotepad extends NoteKeeper {
  readonly name = "mute_notepad";
}

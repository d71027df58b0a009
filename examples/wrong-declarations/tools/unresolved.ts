import { type ChatPosition, InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// The position is known only at run time, so the checker cannot vouch for it.
@InjectPrompt({ chat: process.env.NOTE_POSITION as ChatPosition, desk: null })
export class MovableNotepad extends NoteKeeper {
  readonly name = "movable_notepad";
}

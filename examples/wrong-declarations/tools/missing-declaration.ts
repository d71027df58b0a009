import { NoteKeeper } from "../note-keeper.js";

// Nothing says where the inherited hook's text goes.
export class Notepad extends NoteKeeper {
  readonly name = "notepad";
}

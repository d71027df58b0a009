import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// One decorator declares both families.
@InjectPrompt({ chat: "system_msg_prompt", desk: null })
@InjectPrompt({ chat: null, desk: "system_prompt" })
export class TwiceDeclared extends NoteKeeper {
  readonly name = "twice_declared";
}

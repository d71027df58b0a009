import { InjectPrompt } from "inject-prompt";
import { NoteKeeper } from "../note-keeper.js";

// A near miss for system_msg_prompt.
@InjectPrompt({ chat: "system_message_prompt", desk: "system_prompt" })
export class Preferences extends NoteKeeper {
  readonly name = "preferences";
}

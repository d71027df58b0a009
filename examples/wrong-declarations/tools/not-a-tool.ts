import { InjectPrompt } from "inject-prompt";

// It has a hook, but does not extend BaseTool.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class Greeting {
  formatPrompt() {
    return "Greet the user by name.";
  }
}

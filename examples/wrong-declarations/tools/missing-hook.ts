import { BaseTool, InjectPrompt } from "inject-prompt";

// The method's name is misspelt, so the declaration has no hook to place.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class StyleGuide extends BaseTool {
  readonly name = "style_guide";
  readonly description = "Look up the house style.";

  execute() {
    return this.formatPromt();
  }

  formatPromt() {
    return "Use British spelling.";
  }
}

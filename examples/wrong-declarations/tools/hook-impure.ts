import { BaseTool, InjectPrompt } from "inject-prompt";

// The same request, built twice, would differ. ctx.now is fixed for the request.
@InjectPrompt({ chat: "after_input_msg_prompt", desk: null })
export class Clock extends BaseTool {
  readonly name = "clock";
  readonly description = "Tell the time.";

  execute() {
    return new Date().toISOString();
  }

  formatPrompt() {
    return `It is ${new Date().toISOString()}.`;
  }
}

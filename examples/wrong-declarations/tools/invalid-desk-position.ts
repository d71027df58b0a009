import { BaseTool, InjectPrompt } from "inject-prompt";

// purpose_prompt holds the user's task, which no tool may change.
@InjectPrompt({ chat: null, desk: "purpose_prompt" })
export class Planner extends BaseTool {
  readonly name = "planner";
  readonly description = "Record the next goal.";
  #note = "";

  execute({ note }: { note: string }) {
    this.#note = note;
    return "Saved.";
  }

  formatPrompt() {
    return this.#note;
  }
}

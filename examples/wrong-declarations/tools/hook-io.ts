import { readFileSync } from "node:fs";
import { BaseTool, InjectPrompt } from "inject-prompt";

// The hook runs before every model call, and would read the disk each time.
@InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })
export class TodoList extends BaseTool {
  readonly name = "todo_list";
  readonly description = "Show the open tasks.";

  execute() {
    return "The tasks are in your context.";
  }

  formatPrompt() {
    return readFileSync("TODO.md", "utf8");
  }
}

import { BaseTool } from "inject-prompt";

// invoke validates the model's arguments, and an override would skip that.
export class Echo extends BaseTool {
  readonly name = "echo";
  readonly description = "Repeat the arguments.";

  execute(args: unknown) {
    return args;
  }

  override async invoke(args: unknown) {
    return this.execute(args);
  }
}

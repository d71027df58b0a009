import { BaseTool, type Context, type RunAsyncToolRequest } from "@google/adk";
import type { FunctionDeclaration } from "@google/genai";
import type { ToolDefinition } from "inject-prompt";
import { deniedResult, type HostRun, type ModelIdentity, type ToolCall } from "inject-prompt/host";
import { CONTENT_FORMAT } from "./content-format.js";

/** One of the session's tools as ADK's. The session validates its arguments. */
export class SessionTool extends BaseTool {
  readonly #definition: ToolDefinition;
  readonly #run: HostRun;
  readonly #model: ModelIdentity;

  constructor(definition: ToolDefinition, run: HostRun, model: ModelIdentity) {
    super(definition);
    this.#definition = definition;
    this.#run = run;
    this.#model = model;
  }

  override _getDeclaration(): FunctionDeclaration {
    const { name, description, parameters } = this.#definition;
    return { name, description, parametersJsonSchema: parameters };
  }

  override async runAsync({ args, toolContext }: RunAsyncToolRequest): Promise<object> {
    const call = await this.#check(args, toolContext);
    const { toolConfirmation: decision, functionCallId = "" } = toolContext;
    if (decision && !decision.confirmed) return { error: deniedResult().text };
    if (!decision && (await call.needsApproval())) {
      toolContext.requestConfirmation({ hint: `Run ${this.name}?`, payload: call.args });
      toolContext.actions.skipSummarization = true;
      return { error: "The call waits for approval." };
    }
    const result = await call.execute();
    if (result.isError) return { error: result.text };
    await this.#run.keepModelResult(this.name, functionCallId, result.text, result);
    return { result: result.text };
  }

  /** ADK asks before it runs a call that a person has answered. */
  override async checkRequireConfirmation(): Promise<boolean> {
    return Boolean(this.#run.session.tools.find(({ name }) => name === this.name)?.needsApproval);
  }

  #check(input: unknown, context: Context): Promise<ToolCall> {
    const { events } = context.invocationContext.session;
    return this.#run.toolCall({
      name: this.name,
      input,
      toolCallId: context.functionCallId,
      signal: context.abortSignal,
      isResumed: Boolean(context.toolConfirmation),
      history: () => events.flatMap(({ content }) => (content ? CONTENT_FORMAT.view(content) : [])),
      model: this.#model,
    });
  }
}

import {
  type BasePrompt,
  BaseTool,
  InjectPrompt,
  type PromptContext,
  type PromptPosition,
} from "../../../core/src/index.js";
import { describeValue } from "../../../core/src/internal.js";
import { resourcePrompt } from "./content.js";
import { nameClass } from "./names.js";
import type { Injection, ResourceInjection } from "./options.js";
import { readResource } from "./resource-cache.js";
import type { Server } from "./server.js";

// A position belongs to a class, so each of these tools has a class of its own. They are shared:
// what they show belongs to the connection, and they keep nothing of any conversation.

export function instructionsTool(
  server: Server,
  { untrusted, ...position }: Injection,
  name: string,
): BaseTool {
  const instructions = server.client.getInstructions();

  class McpInstructions extends BaseTool {
    readonly name = name;
    readonly description = `The instructions of ${server.label}.`;
    override readonly shared = true;
    override readonly untrusted = untrusted;

    override formatPrompt(): string | undefined {
      return instructions;
    }
  }
  declare(McpInstructions, position, `The instructions option for ${server.label}`);
  return new McpInstructions();
}

export function resourceTool(
  server: Server,
  { uri, untrusted, ...position }: ResourceInjection,
  name: string,
): BaseTool {
  class McpResource extends BaseTool {
    readonly name = name;
    readonly description = `Resource ${uri} of ${server.label}.`;
    override readonly shared = true;
    override readonly untrusted = untrusted;
    override readonly prepareEvery = "call";

    override async prepare(_ctx: PromptContext, signal: AbortSignal): Promise<BasePrompt | null> {
      return resourcePrompt(await readResource(server, uri, signal));
    }

    override formatPrompt(_ctx: PromptContext, prompt: BasePrompt | null): BasePrompt | null {
      return prompt;
    }
  }
  declare(McpResource, position, `Resource ${describeValue(uri)} of ${server.label}`);
  return new McpResource();
}

function declare(
  toolClass: { readonly prototype: BaseTool & Required<Pick<BaseTool, "formatPrompt">> },
  position: PromptPosition,
  name: string,
): void {
  nameClass(toolClass, name);
  InjectPrompt<PromptPosition["chat"], PromptPosition["desk"]>(position)(toolClass);
}

import type { BaseTool } from "./base-tool.js";
import { type JsonSchema, jsonSchemaOf } from "./params-schema.js";

/** A tool as the model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

export function definitionOf(tool: BaseTool): ToolDefinition {
  if (typeof tool.description !== "string") {
    throw new TypeError(`Tool "${tool.name}" has no description. Give it one: the model reads it.`);
  }
  return {
    name: tool.name,
    description: tool.description.toWellFormed(),
    parameters: jsonSchemaOf(tool),
  };
}

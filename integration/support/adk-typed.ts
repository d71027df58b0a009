// Uses the example adapter for ADK with no cast. It is type-checked, and never run.
import { FunctionTool, LlmAgent } from "@google/adk";
import { ToolSession } from "inject-prompt";
import { withToolSession } from "../adk/with-tool-session.js";

const session = new ToolSession({ tools: [] });
const tools = [new FunctionTool({ name: "time", description: "The time.", execute: () => "Noon" })];

new LlmAgent({ name: "cook", ...withToolSession(session, { model: "gemini-2.5-flash", tools }) });

export { Agent, type AgentOptions, type OpenOptions } from "./agent.js";
export type { AgentSession, RunOptions } from "./agent-session.js";
export { ChatLLM, type ChatLLMOptions } from "./chat/chat-llm.js";
export { DeskLLM, type DeskLLMOptions } from "./desk/desk-llm.js";
export { SessionBusyError, StepLimitError } from "./errors.js";
export type { AgentEvent, RunResult } from "./events.js";
export type { AgentSnapshot } from "./snapshot.js";
export type { Usage } from "./usage.js";

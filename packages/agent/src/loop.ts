import type { ModelMessage } from "ai";
import { describeValue, executeIfApproved } from "../../core/src/host.js";
import type { ToolResult } from "../../core/src/index.js";
import {
  checkActiveTools,
  errorResult,
  resultOf,
  unknownToolResult,
} from "../../core/src/internal.js";
import { StepLimitError } from "./errors.js";
import type { AgentEvent, RunResult } from "./events.js";
import { resultsMessage, storedReply } from "./history.js";
import type {
  CallModel,
  PreparedCall,
  Reply,
  RequestedCall,
  Step,
  TextEvent,
  Turn,
} from "./llm.js";
import { addUsage, type Usage } from "./usage.js";

/** What a turn has done so far. The loop writes it, so that it is there however the turn ends. */
export interface Progress {
  readonly intermediate: ModelMessage[];
  usage: Usage;
}

export interface Loop {
  readonly turn: Turn;
  readonly callModel: CallModel;
  readonly maxSteps: number;
  readonly chooseTools: (
    step: number,
    intermediate: readonly ModelMessage[],
  ) => Iterable<string> | undefined;
}

/** Calls the model, and the tools that it asks for, until it answers. */
export async function* runLoop(
  loop: Loop,
  progress: Progress,
): AsyncGenerator<AgentEvent, RunResult> {
  for (let index = 0; index < loop.maxSteps; index++) {
    loop.turn.signal.throwIfAborted();
    const step = planStep(loop, index, Object.freeze([...progress.intermediate]));
    const { messages, text, calls, finishReason, usage } = yield* readReply(
      await loop.callModel(step),
    );
    progress.usage = addUsage(progress.usage, usage);
    progress.intermediate.push(...storedReply(messages));
    if (calls.length === 0) return { text, finishReason, steps: index + 1, usage: progress.usage };
    yield* runTools(calls, step, loop.turn, progress);
  }
  throw new StepLimitError(loop.maxSteps);
}

async function* readReply({ call, reply }: PreparedCall): AsyncGenerator<TextEvent, Reply> {
  let whole: Reply | undefined;
  try {
    whole = yield* reply;
    for (const { toolCallId } of whole.calls) call.expectToolCall(toolCallId);
    return whole;
  } finally {
    await call.end(whole?.usage.inputTokens ? whole.usage : undefined);
  }
}

function planStep(
  { turn, chooseTools }: Loop,
  step: number,
  intermediate: readonly ModelMessage[],
): Step {
  const all = turn.run.session.tools.map(({ name }) => name);
  const activeTools = [...(chooseTools(step, intermediate) ?? all)];
  checkActiveTools(activeTools, all);
  const active = new Set(activeTools);
  const definitions = turn.run.session.definitions.filter(({ name }) => active.has(name));
  return { step, intermediate, activeTools, definitions };
}

const INTERRUPTED: ToolResult = {
  text: "Error: the run was stopped before this call finished.",
  isError: true,
};

/** One at a time, since tools share state. Every call gets a result, even if the run is stopped. */
async function* runTools(
  calls: readonly RequestedCall[],
  step: Step,
  turn: Turn,
  progress: Progress,
): AsyncGenerator<AgentEvent> {
  const results: ToolResult[] = [];
  try {
    for (const call of calls) {
      const { toolCallId, toolName, input } = call;
      yield { type: "tool-call", toolCallId, toolName, input };
      const result = await runTool(call, step, turn);
      results.push(result);
      yield { type: "tool-result", toolCallId, toolName, ...result };
    }
  } finally {
    progress.intermediate.push(
      resultsMessage(calls.map((call, at) => [call, results[at] ?? INTERRUPTED])),
    );
  }
}

async function runTool(
  { toolCallId, toolName, input, problem }: RequestedCall,
  step: Step,
  turn: Turn,
): Promise<ToolResult> {
  const offered = step.definitions.map(({ name }) => name);
  if (toolName && !offered.includes(toolName)) return unknownToolResult(toolName, offered);
  if (problem) return errorResult(`${problem}. You sent ${describeValue(input)}`);
  const request = { name: toolName, input, toolCallId, signal: turn.signal, source: step };
  const call = await turn.run.toolCall({ ...request, throws: true });
  return resultOf(await executeIfApproved(call, { toolCallId, toolName }, turn));
}

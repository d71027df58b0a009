import { describeValue } from "../../core/src/host.js";
import { kindOf } from "../../core/src/internal.js";
import { type LocalModel, localModel, type ModelReply, type ModelRequest } from "./local-model.js";

type FixedReply = string | ModelReply | Error;

/** Text, a reply with tool calls, an error to throw, or a function that gives one of those. */
export type ScriptedReply =
  FixedReply | ((request: ModelRequest) => FixedReply | Promise<FixedReply>);

export interface ScriptedModelOptions {
  /** Placement and delivery are chosen from these two, as for a real model. */
  readonly provider?: string;
  /** The name that the model gives itself, for placement and delivery. */
  readonly modelId?: string;
}

export type ScriptedModel = LocalModel & {
  /** Every call so far, in order, those that failed included. */
  readonly requests: readonly ModelRequest[];
};

/** An AI SDK language model that gives each of `replies` once, and records its requests. */
export function scriptedModel(
  replies: readonly ScriptedReply[],
  { provider = "inject-prompt", modelId = "scripted" }: ScriptedModelOptions = {},
): ScriptedModel {
  if (!Array.isArray(replies)) {
    throw new TypeError(
      `scriptedModel takes an array of replies, as in ["Hello"], not ${describeValue(replies)}.`,
    );
  }
  const script: readonly ScriptedReply[] = [...replies];
  const requests: ModelRequest[] = [];
  const model = localModel({ provider, modelId }, async (request) => {
    const call = requests.push(request);
    if (call > script.length) {
      throw new RangeError(
        `The scripted model ran out of replies: this is call ${call}, and the script has ` +
          `${script.length}. Add a reply; a turn needs one more after each round of tool calls.`,
      );
    }
    const reply = script[call - 1];
    return toReply(typeof reply === "function" ? await reply(request) : reply, call);
  });
  return { ...model, requests };
}

const FIELDS = ["text", "reasoning", "toolCalls"];

function toReply(reply: FixedReply | undefined, call: number): ModelReply {
  if (typeof reply === "string") return { text: reply };
  if (isError(reply)) throw reply;
  if (isReply(reply)) return reply;
  throw new TypeError(
    `Reply ${call} of the script is ${describeValue(reply)}, which is not a string, an Error or ` +
      `{ text?, reasoning?, toolCalls?: [{ name, input }] }.`,
  );
}

/** A test runner's sandbox has its own `Error`, and a `DOMException` is not a native one. */
function isError(value: unknown): value is Error {
  return value instanceof Error || value instanceof DOMException || kindOf(value) === "Error";
}

function isReply(reply: ModelReply | undefined): reply is ModelReply {
  if (typeof reply !== "object" || reply === null) return false;
  const { text = "", reasoning = "", toolCalls = [] } = reply;
  return (
    Object.keys(reply).every((field) => FIELDS.includes(field)) &&
    typeof text === "string" &&
    typeof reasoning === "string" &&
    Array.isArray(toolCalls) &&
    toolCalls.every((call) => typeof call?.name === "string")
  );
}

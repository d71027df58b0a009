import { writeCall } from "../../../agent/src/desk/tool-call-text.js";
import { type LocalModel, localModel, type ModelReply } from "../local-model.js";
import { argumentsFor, type Command, readCommands, verbOf } from "./commands.js";
import { findQuote } from "./find-quote.js";
import { type Reading, readRequest } from "./read-request.js";

const LABEL = "[offline stand-in, not a language model]";

/**
 * A stand-in for a chat or desk model that needs no key and no network. It is no language model:
 * it calls the tools that the input names, and quotes the injected text that matches a question.
 * It knows only the request in hand, so with nothing injected it cannot answer.
 */
export function offlineModel(): LocalModel {
  const identity = { provider: "inject-prompt", modelId: "offline" };
  return localModel(identity, (request) => respond(readRequest(request)));
}

function respond(reading: Reading): ModelReply {
  const { input, context, tools, results } = reading;
  const commands = readCommands(input, tools);
  if (commands.length === 0) return say(quote(input, context) ?? cannotAnswer(tools));

  const last = results.at(-1);
  if (last?.startsWith("Error")) return say(`I stopped, since a call failed. ${last}`);

  const next = commands[results.length];
  if (next) return call(next, reading);
  const evidence = quote(commands.at(-1)?.values.join(" ") ?? "", context);
  return say([results.join("\n"), evidence].filter(Boolean).join("\n\n"));
}

function call(command: Command, { family, context }: Reading): ModelReply {
  const { name } = command.tool;
  const input = argumentsFor(command, context);
  if (typeof input === "string") return say(`I cannot call ${name}: ${input}.`);
  return family === "desk" ? { text: writeCall(name, input) } : { toolCalls: [{ name, input }] };
}

function quote(question: string, context: readonly string[]): string | undefined {
  const found = findQuote(question, context);
  return found && `From ${found.heading || "my context"}:\n\n${found.text}`;
}

function cannotAnswer(tools: Reading["tools"]): string {
  const verbs = [...new Set(tools.flatMap(({ name }) => verbOf(name) ?? []))];
  const hint = verbs.length > 0 ? `\nTo have me call a tool, begin with: ${verbs.join(", ")}.` : "";
  return `I cannot answer: nothing in my context matches that.${hint}`;
}

const say = (text: string): ModelReply => ({ text: `${LABEL}\n${text}` });

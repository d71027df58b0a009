import { noPrefill, nothingBesideResults } from "../../test/providers/server/rules.js";
import { thinkingReturned, thinkingUnchanged } from "../../test/providers/server/signatures.js";
import { StrictServer } from "../../test/providers/server/strict-server.js";
import { geminiContent } from "../../test/providers/server/wires/gemini.js";

/** A result is any object. ADK names its text `result`, and the wire reads the AI SDK's name. */
function renameResult(part) {
  if (!part.functionResponse) return part;
  const response = { content: part.functionResponse.response.result };
  return { functionResponse: { ...part.functionResponse, response } };
}

/** ADK stores a streamed reply as several contents, which are read as one turn. */
function turnsOf(contents) {
  const turns = [];
  for (const { role, parts } of contents) {
    if (role === "model" && turns.at(-1)?.role === role) turns.at(-1).parts.push(...parts);
    else turns.push({ role, parts: parts.map(renameResult) });
  }
  return turns;
}

const hasUnsignedCall = ({ parts }) =>
  parts.some((part) => part.functionCall) && !parts.some((part) => part.thoughtSignature);

/** The strict server for Gemini, reading requests as ADK writes them. */
export function geminiServer(streams: boolean): StrictServer {
  const wire = {
    ...geminiContent,
    checkShape: (body) =>
      geminiContent.checkShape(body) ||
      (turnsOf(body.contents).some(hasUnsignedCall) && "a call has no thought signature"),
    read: (body) => geminiContent.read({ ...body, contents: turnsOf(body.contents) }),
  };
  // In a stream, ADK itself drops the signature of text, and parts parallel calls from the thought.
  const reasoning = streams ? [] : [thinkingReturned, thinkingUnchanged];
  return new StrictServer(wire, [noPrefill, nothingBesideResults, ...reasoning]);
}

// Nothing here guesses. Repairing JSON would turn a cut "/tmp/build" into a valid "/tmp".
import { isObject, randomId } from "../../../../core/src/internal.js";
import type { RequestedCall } from "../../llm.js";

type Fields = Readonly<Record<string, unknown>>;

const ARGUMENT_KEYS = ["arguments", "parameters", "args", "params", "input"];

/** What other call formats put beside the name and the arguments. */
const ENVELOPE_KEYS = ["id", "type"];

/** The calls between one pair of tags. If any is unclear, there is one call, with a `problem`. */
export function parseCalls(body: string): RequestedCall[] {
  try {
    const calls = [parseJson(body)].flat();
    if (calls.length === 0) throw new SyntaxError("it has no name");
    return calls.map(readCall);
  } catch (error) {
    const toolName = /"name"\s*:\s*"([\w-]+)"/.exec(body)?.[1] ?? "";
    const problem = `a call must be {"name": …, "arguments": {…}} in JSON: ${(error as Error).message}`;
    return [{ toolCallId: randomId(), toolName, input: body, problem }];
  }
}

function readCall(value: unknown): RequestedCall {
  const outer = fieldsOf(value);
  const { name, ...fields } = "name" in outer ? outer : fieldsOf(outer.function);
  if (typeof name !== "string" || name === "") throw new SyntaxError("it has no name");
  return { toolCallId: randomId(), toolName: name, input: readArguments(fields) };
}

/** The arguments are empty only if the model wrote nothing that could be one. */
function readArguments(fields: Fields): Fields {
  const keys = ARGUMENT_KEYS.filter((key) => key in fields);
  for (const key of keys) {
    const given = fields[key] ?? {};
    const args = typeof given === "string" && /^\s*\{/.test(given) ? parseJson(given) : given;
    if (!isObject(args)) throw new SyntaxError(`"${key}" is not an object; write {} for none`);
    if (Object.keys(args).length > 0) return args;
  }
  const known = keys.length > 0 ? [...keys, ...ENVELOPE_KEYS] : [];
  const stray = Object.keys(fields).find((key) => !known.includes(key));
  if (stray !== undefined) throw new SyntaxError(`${JSON.stringify(stray)} is outside "arguments"`);
  return {};
}

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

/** JSON, except that a string may hold raw line breaks and tabs. */
function parseJson(text: string): unknown {
  let inString = false;
  return JSON.parse(
    text.replace(/\\.|["\n\r\t]/g, (token) => {
      if (token === '"') inString = !inString;
      return inString && /^\s/.test(token) ? JSON.stringify(token).slice(1, -1) : token;
    }),
  );
}

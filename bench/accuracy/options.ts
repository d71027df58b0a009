import { parseArgs } from "node:util";
import type { ModelFlags } from "../../examples/common/choose-model.js";
import { refuseFlagsThatNpmTook, userPath } from "../../examples/common/command-line.js";
import { POSITIONS } from "../support/note.js";
import { CONTROLS, type Setup } from "./ask.js";

const DELIVERIES = ["ephemeral", "append", "incremental"] as const;

export const USAGE = `Usage: npm run bench:accuracy -- --base-url URL --model ID [flags]

  --base-url URL     an OpenAI-compatible server; any key is read from MODEL_API_KEY
  --provider NAME    or the model's maker: anthropic or openai
  --model ID         the model; docs/accuracy.md shows how to serve a small one
  --seed N           chooses the questions; default: 1
  --rounds N         each has 17 questions for each setup; default: 3
  --delivery NAME    only these, repeatable: controls, ${DELIVERIES.join(", ")}
  --position NAME    only these chat positions, repeatable
  --max-tokens N     the cap on a reply; raise it for a model that thinks; default: 16
  --replies FILE     where replies are kept, so that a run can resume;
                     default: .cache/accuracy-replies.jsonl
  -h, --help         show this text`;

const FLAGS = {
  "base-url": { type: "string" },
  provider: { type: "string" },
  model: { type: "string" },
  seed: { type: "string", default: "1" },
  rounds: { type: "string", default: "3" },
  delivery: { type: "string", multiple: true },
  position: { type: "string", multiple: true },
  "max-tokens": { type: "string", default: "16" },
  replies: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

export interface Options {
  readonly model: ModelFlags;
  readonly seed: number;
  readonly rounds: number;
  readonly setups: readonly Setup[];
  readonly maxTokens: number;
  readonly replies: string;
}

/** `undefined` if the user asked for help. */
export function readOptions(args: string[]): Options | undefined {
  refuseFlagsThatNpmTook(Object.keys(FLAGS));
  const { values } = parseArgs({ args, options: FLAGS });
  if (values.help) return undefined;
  if (values.model === undefined) throw new Error(`This benchmark needs a real model.\n\n${USAGE}`);

  const positions = chosen("position", values.position, POSITIONS);
  const setups = chosen("delivery", values.delivery, ["controls", ...DELIVERIES]).flatMap(
    (delivery): Setup[] =>
      delivery === "controls"
        ? CONTROLS.map((control) => ({ control }))
        : positions.map((position) => ({ delivery, position })),
  );
  return {
    model: values,
    seed: wholeNumber("seed", values.seed, 0),
    rounds: wholeNumber("rounds", values.rounds, 1),
    setups,
    maxTokens: wholeNumber("max-tokens", values["max-tokens"], 1),
    replies: values.replies ? userPath(values.replies) : ".cache/accuracy-replies.jsonl",
  };
}

function chosen<const T extends string>(
  flag: string,
  given: readonly string[] | undefined,
  choices: readonly T[],
): readonly T[] {
  const unknown = given?.find((name) => !choices.includes(name as T));
  if (unknown === undefined) return choices.filter((choice) => given?.includes(choice) ?? true);
  throw new Error(`--${flag} must be one of ${choices.join(", ")}, not "${unknown}".`);
}

function wholeNumber(flag: string, given: string, least: number): number {
  if (/^\d+$/.test(given) && Number(given) >= least) return Number(given);
  throw new Error(`--${flag} must be a whole number, ${least} or more, not "${given}".`);
}

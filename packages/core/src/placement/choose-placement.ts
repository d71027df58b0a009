import {
  type Placement,
  type PlacementName,
  type PlacementOption,
  PLACEMENTS,
} from "./placement.js";

/** As the AI SDK names them. An empty provider means that only the model's id is known. */
export interface ModelIdentity {
  readonly provider: string;
  readonly modelId: string;
}

/** The first match wins. Each is tried on `provider/modelId`. */
const PROVIDERS: readonly (readonly [RegExp, PlacementName])[] = [
  [/^([\w-]+\.)*anthropic[./]/, "anthropic"],
  [/^amazon-bedrock\//, "bedrock"],
  [/^(google|vertex)(\.(generative-ai|vertex|chat|interactions))*\//, "gemini"],
  [/^mistral[./]/, "mistral"],
  // Other models reach this provider through `baseURL`, so the id must be OpenAI's too.
  [/^(openai|azure)(\.chat|\.responses)?\/(ft:)?(gpt-(?!oss)|chatgpt-|codex-|o\d)/, "openai"],
];

/** The first version of each Claude line that has a trait. Later versions are taken to keep it. */
const CLAUDE_SINCE = {
  systemAfterUser: { opus: 4.8, sonnet: 5.5, fable: 0 },
  bindsThinking: { opus: 5.5, sonnet: 5.5, fable: 5.1 },
};

/** The placement for a model, with the application's overrides. */
export function choosePlacement(model: ModelIdentity, option?: PlacementOption): Placement {
  const name = typeof option === "string" ? option : providerOf(model);
  const placement = { ...PLACEMENTS[name], ...claudeTraits(model.modelId, name) };
  return typeof option === "object" ? { ...placement, ...option } : placement;
}

function providerOf({ provider, modelId }: ModelIdentity): PlacementName {
  // A gateway's model id starts with the provider that it forwards to.
  const id = provider === "" || provider === "gateway" ? modelId : `${provider}/${modelId}`;
  return PROVIDERS.find(([pattern]) => pattern.test(id))?.[1] ?? "portable";
}

/** Thinking is bound by the model, whichever API it is reached through. */
function claudeTraits(modelId: string, name: PlacementName): Partial<Placement> {
  if (!/claude/i.test(modelId)) return {};
  const [, line = "", major, minor = "0"] =
    /claude-([a-z]+)-(\d{1,2})(?:[-.](\d)(?!\d))?/.exec(modelId.toLowerCase()) ?? [];
  const version = Number(`${major}.${minor}`);
  const has = (since: Record<string, number>): boolean => version >= (since[line] ?? Infinity);
  return {
    bindsThinking: has(CLAUDE_SINCE.bindsThinking),
    ...(name === "anthropic" &&
      has(CLAUDE_SINCE.systemAfterUser) && { systemMessages: "after-user" }),
    ...(name === "bedrock" && { afterToolResults: "user-message" }),
    // Bedrock refuses a cache point for Claude 3 and earlier.
    ...(name === "bedrock" && version >= 4 && { cache: "cache-point" }),
  };
}

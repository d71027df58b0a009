import type { LanguageModel } from "ai";
import { offlineModel } from "inject-prompt/testing";

export interface ModelFlags {
  readonly provider?: string;
  readonly model?: string;
  readonly "base-url"?: string;
}

/** The model that the flags name. With none it is the offline one, whatever keys are set. */
export async function chooseModel(flags: ModelFlags): Promise<LanguageModel> {
  const { provider, model, "base-url": baseURL } = flags;
  if ((provider ?? model ?? baseURL) === undefined) return offlineModel();
  if (!model) throw new Error("Name the model too, with --model ID.");
  if (baseURL !== undefined && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new Error(`--base-url must look like http://localhost:8080/v1, but is "${baseURL}".`);
  }

  if (provider === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic({ baseURL, apiKey: keyFrom("ANTHROPIC_API_KEY") })(model);
  }
  if (provider === "openai") {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return createOpenAI({ baseURL, apiKey: keyFrom("OPENAI_API_KEY") })(model);
  }
  if (provider !== undefined) {
    throw new Error(
      `--provider must be anthropic or openai, not "${provider}". For others, use --base-url alone.`,
    );
  }
  if (!baseURL) {
    throw new Error(
      `Say where "${model}" runs: add --base-url URL, or --provider anthropic|openai.`,
    );
  }
  // A variable of its own, so that a key for OpenAI is never sent to some other server.
  const apiKey = process.env.MODEL_API_KEY;
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ name: "compatible", baseURL, apiKey })(model);
}

function keyFrom(variable: string): string {
  const key = process.env[variable];
  if (!key) throw new Error(`Set ${variable}, or leave out the model flags to run offline.`);
  return key;
}

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { standIn } from "./stand-in";

/** With no `MODEL_ID` it is the stand-in, whatever keys are set. */
export function chooseModel() {
  const { MODEL_ID: id, MODEL_PROVIDER: provider, MODEL_BASE_URL: baseURL } = process.env;
  if (!id) return standIn();
  if (provider === "anthropic") return createAnthropic({ baseURL })(id);
  if (provider === "openai") return createOpenAI({ baseURL })(id);
  if (provider || !baseURL) {
    throw new Error("Set MODEL_PROVIDER to anthropic or openai, or set MODEL_BASE_URL alone.");
  }
  const apiKey = process.env.MODEL_API_KEY;
  return createOpenAICompatible({ name: "compatible", baseURL, apiKey })(id);
}

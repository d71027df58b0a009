import { generateText, type LanguageModel, type ModelMessage } from "ai";
import type { Subject } from "./ask.js";
import type { Replies } from "./replies.js";

/** The real model, asked only for the replies that are not stored yet. */
export function subjectOf(
  model: LanguageModel,
  replies: Replies,
  maxOutputTokens: number,
): Subject {
  const { provider, modelId } =
    typeof model === "string" ? { provider: "gateway", modelId: model } : model;
  return {
    provider,
    modelId,
    reply: ({ prompt }) =>
      replies.to({ provider, modelId, maxOutputTokens, prompt }, async () => {
        const { text } = await generateText({
          model,
          messages: prompt as ModelMessage[],
          allowSystemInMessages: true,
          temperature: 0,
          maxOutputTokens,
        });
        return text;
      }),
  };
}

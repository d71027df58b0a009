import type { LanguageModel, ModelMessage } from "ai";
import { sdkFormat } from "../../../adapters/src/ai-sdk/sdk-format.js";
import type { PromptContext } from "../../../core/src/context/prompt-context.js";
import { type ApplicationPrompt, assemble } from "../../../core/src/placement/assemble.js";
import type { Block } from "../../../core/src/placement/block.js";
import { SEPARATOR } from "../../../core/src/placement/message-format.js";
import type { BasePrompt } from "../../../core/src/prompts/base-prompt.js";
import { mergeText } from "../../../core/src/prompts/prompt-part.js";
import { describeBlock } from "../../../core/src/receipts/describe-request.js";
import { untilAborted } from "../../../core/src/session/until-aborted.js";
import { callSdk, identify, type ModelSettings } from "../call-sdk.js";
import type { CallModel, Reply, Step, TextEvent, Turn } from "../llm.js";
import { callFunction, type DeskFunction } from "./call-function.js";
import { type DeskBlock, DeskPrompt } from "./desk-prompt.js";
import { readDeskReply } from "./read-desk-reply.js";

type Screenshot = string | BasePrompt | null | undefined;

export interface DeskLLMOptions {
  readonly model: LanguageModel | DeskFunction;
  readonly settings?: ModelSettings;
  readonly system?: ApplicationPrompt;
  readonly instruction?: ApplicationPrompt;
  /** The environment as the task begins. It is captured once for each run, and may be async. */
  readonly originalDeskScreenshot?:
    Screenshot | ((ctx: PromptContext) => Screenshot | Promise<Screenshot>);
  /** Goes just before the user's task. */
  readonly purpose?: ApplicationPrompt;
  /** Goes just before the actions so far. */
  readonly intermediate?: ApplicationPrompt;
  readonly currentDeskScreenshot?: ApplicationPrompt;
  /** The last instruction before the output. */
  readonly prefix?: ApplicationPrompt;
  /**
   * Keeps all that comes before the live view as it was sent, for the prompt cache: what changes
   * there during a run is added after the latest action. Default `false`: it is replaced in place.
   */
  readonly appendChanges?: boolean;
}

const FORMAT = sdkFormat();

/** A model that takes one continuous prompt and answers in plain text. It holds no conversation. */
export class DeskLLM {
  readonly family = "desk";
  readonly #options: DeskLLMOptions;

  constructor(options: DeskLLMOptions) {
    if (typeof options.model !== "function") identify(options.model);
    this.#options = { ...options };
  }

  /** @internal */
  beginTurn(turn: Turn): CallModel {
    let original: Promise<Block[]> | undefined;
    const capture = (ctx: PromptContext): Promise<Block[]> => (original ??= this.#capture(ctx));
    const writer = new DeskPrompt(turn, this.#options.appendChanges);
    return (step) => this.#call(turn, step, capture, writer);
  }

  async #capture(ctx: PromptContext): Promise<Block[]> {
    const source = this.#options.originalDeskScreenshot;
    const screenshot = typeof source === "function" ? await source(ctx) : source;
    return assemble("desk", { original_desk_screenshot_prompt: screenshot }, [], ctx);
  }

  async *#call(
    turn: Turn,
    { step, intermediate, activeTools, definitions }: Step,
    capture: (ctx: PromptContext) => Promise<Block[]>,
    writer: DeskPrompt,
  ): AsyncGenerator<TextEvent, Reply> {
    const { session, input, additionalInfo, locale, signal } = turn;
    const history = { conversation: () => turn.conversation, intermediate: () => intermediate };
    const ctx = session.context({
      ...history,
      input,
      step,
      additionalInfo,
      locale,
      family: "desk",
    });
    const original = await untilAborted(capture(ctx), signal);
    const { segments, receipt } = await session.collect("desk", ctx, { activeTools, signal });

    const options = this.#options;
    const prompts = {
      system_prompt: options.system,
      instruction_prompt: options.instruction,
      purpose_prompt: options.purpose,
      intermediate_prompt: options.intermediate,
      current_desk_screenshot_prompt: options.currentDeskScreenshot,
      prefix_prompt: options.prefix,
    };
    const blocks = [...original, ...assemble("desk", prompts, segments, ctx)];
    const prompt = writer.write({ blocks, definitions, input: ctx.input, intermediate });
    session.report(ctx, receipt, () => ({
      placement: null,
      delivery: options.appendChanges ? "append" : "ephemeral",
      recovery: null,
      request: [
        {
          role: "user",
          blocks: prompt.map((block) => ({ ...describeBlock(block), source: block.source })),
        },
      ],
    }));
    return yield* readDeskReply(this.#send(prompt, turn), turn.streaming);
  }

  #send(prompt: readonly DeskBlock[], turn: Turn): AsyncGenerator<TextEvent, Reply> {
    const { model, settings } = this.#options;
    if (typeof model === "function") {
      return callFunction(
        model,
        prompt.map((block) => describeBlock(block).text).join(SEPARATOR),
        turn.signal,
      );
    }
    const parts = mergeText(
      prompt.flatMap((block) => block.parts),
      SEPARATOR,
    );
    const messages = [FORMAT.create("user", parts) as ModelMessage];
    return callSdk({ model, settings, messages, definitions: [] }, turn);
  }
}

import type { LanguageModel, ModelMessage } from "ai";
import { hasMark } from "../../../adapters/src/ai-sdk/cache-marks.js";
import { sdkFormat } from "../../../adapters/src/ai-sdk/sdk-format.js";
import type { SdkMessage } from "../../../adapters/src/ai-sdk/sdk-message.js";
import {
  checkDeliveryOptions,
  type DeliveryOptions,
} from "../../../core/src/delivery/delivery-options.js";
import type { ApplicationPrompt } from "../../../core/src/placement/assemble.js";
import { isBlank } from "../../../core/src/placement/block.js";
import type { ModelIdentity } from "../../../core/src/placement/choose-placement.js";
import { callSdk, identify, type ModelSettings } from "../call-sdk.js";
import type { CallModel, Reply, Step, TextEvent, Turn } from "../llm.js";

export interface ChatLLMOptions extends DeliveryOptions {
  readonly model: LanguageModel;
  readonly settings?: ModelSettings;
  readonly system?: ApplicationPrompt;
  readonly beforeInput?: ApplicationPrompt;
  /** Sent in place of the user's text. Attachments stay, and the history keeps the original. */
  readonly reformatInput?: ApplicationPrompt;
  readonly afterInput?: ApplicationPrompt;
  readonly afterIntermediate?: ApplicationPrompt;
}

const FORMAT = sdkFormat();

/** A model that takes a list of messages and calls tools natively. It holds no conversation. */
export class ChatLLM {
  readonly family = "chat";
  readonly #options: ChatLLMOptions;
  readonly #identity: ModelIdentity;

  constructor(options: ChatLLMOptions) {
    this.#identity = identify(options.model);
    checkDeliveryOptions(options);
    this.#options = { ...options };
  }

  /** @internal */
  beginTurn(turn: Turn): CallModel {
    return (step) => this.#call(turn, step);
  }

  async *#call(turn: Turn, step: Step): AsyncGenerator<TextEvent, Reply> {
    const { model, settings, system, delivery, placement, cache, maxStaleChars } = this.#options;
    // Fixed text is a message of the application's own, on which a cache breakpoint can rest.
    const isFixed = typeof system === "string";
    const fixed: ModelMessage[] =
      isFixed && !isBlank(system) ? [{ role: "system", content: system.toWellFormed() }] : [];

    const messages = await turn.session.chat.inject(FORMAT, {
      messages: [...fixed, ...turn.conversation, turn.input, ...step.intermediate] as SdkMessage[],
      model: this.#identity,
      tools: step.definitions,
      activeTools: step.activeTools,
      prompts: {
        system_msg_prompt: isFixed ? undefined : system,
        before_input_msg_prompt: this.#options.beforeInput,
        reformat_input_prompt: this.#options.reformatInput,
        after_input_msg_prompt: this.#options.afterInput,
        after_intermediate_msg_prompt: this.#options.afterIntermediate,
      },
      additionalInfo: turn.additionalInfo,
      locale: turn.locale,
      signal: turn.signal,
      delivery,
      placement,
      maxStaleChars,
      // The provider's automatic caching is a choice of the user's own.
      cache: settings && hasMark(settings) ? false : cache,
    });
    const { definitions } = step;
    return yield* callSdk(
      { model, settings, messages: messages as ModelMessage[], definitions },
      turn,
    );
  }
}

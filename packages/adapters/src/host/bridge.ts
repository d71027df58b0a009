import type { ChatRequest } from "../../../core/src/delivery/chat-request.js";
import { ProtocolError } from "../../../core/src/errors.js";
import { choosePlacement } from "../../../core/src/placement/choose-placement.js";
import type { MessageFormat } from "../../../core/src/placement/message-format.js";
import type { Placement } from "../../../core/src/placement/placement.js";
import {
  type CallOptions,
  type ToolResult,
  unknownToolResult,
} from "../../../core/src/session/call-tool.js";
import type { ToolSession } from "../../../core/src/session/tool-session.js";
import { type AdapterOptions, valueFor } from "./adapter-options.js";
import { inactiveTools } from "./session-checks.js";

/** A model call, translated from a host's terms. */
export interface HostCall<M, Source> extends Pick<
  ChatRequest<M>,
  "messages" | "model" | "tools" | "reservedBreakpoints" | "signal"
> {
  /** An object of the host's that is the same for a retry, and new for any other call. */
  readonly key: object;
  /** For the options that are functions. */
  readonly source: Source;
  /** Where the host's class for a provider differs from what that provider's API accepts. */
  readonly limits?: Partial<Placement>;
  /** True if the request asks the provider to place its own cache breakpoints. */
  readonly cachesItself?: boolean;
}

export interface Injected<M> {
  readonly messages: M[];
  /** The tools to take out of the request. */
  readonly inactive: ReadonlySet<string>;
}

const bridges = new WeakMap<ToolSession, Bridge>();

/** One for each session, however many times `withToolSession` is called with it. */
export function bridgeOf(session: ToolSession): Bridge {
  const bridge = bridges.get(session) ?? new Bridge(session);
  bridges.set(session, bridge);
  return bridge;
}

/** What every adapter does with a host's model calls and tool calls, once they are translated. */
class Bridge {
  readonly #session: ToolSession;
  readonly #lists = new WeakMap<object, unknown[]>();
  #inactive: ReadonlySet<string> = new Set();
  #protocolError: ProtocolError | undefined;

  constructor(session: ToolSession) {
    this.#session = session;
  }

  async inject<M, Source>(
    format: MessageFormat<M>,
    { key, source, limits, cachesItself, ...call }: HostCall<M, Source>,
    options: AdapterOptions<Source>,
  ): Promise<Injected<M>> {
    const protocolError = this.#protocolError;
    this.#protocolError = undefined;
    if (protocolError) throw protocolError;

    const activeTools = await valueFor(options.activeTools, source);
    const inactive = (this.#inactive = inactiveTools(this.#session, activeTools));
    const { delivery, placement, cache, maxStaleChars } = options;
    const messages = await this.#session.chat.inject(format, {
      ...call,
      messages: this.#listFor(key, call.messages),
      tools: call.tools.filter(({ name }) => !inactive.has(name)),
      activeTools,
      additionalInfo: await valueFor(options.additionalInfo, source),
      locale: await valueFor(options.locale, source),
      delivery,
      maxStaleChars,
      cache: cachesItself ? false : cache,
      placement: {
        ...choosePlacement(call.model, placement),
        ...limits,
        ...(typeof placement === "object" && placement),
      },
    });
    return { messages, inactive };
  }

  async call(name: string, args: unknown, options: CallOptions): Promise<ToolResult> {
    if (this.#inactive.has(name)) {
      const names = this.#session.definitions.map((tool) => tool.name);
      return unknownToolResult(
        name,
        names.filter((other) => !this.#inactive.has(other)),
      );
    }
    try {
      return await this.#session.call(name, args, options);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      // Hosts hand a tool's error to the model and go on, so the next model call throws it.
      this.#protocolError ??= error;
      return { text: `Error: ${error.message}`, isError: true };
    }
  }

  /** The session knows a retry by its array, but adapters build theirs anew for each attempt. */
  #listFor<M>(key: object, messages: readonly M[]): M[] {
    const list = this.#lists.get(key) ?? [];
    list.length = 0;
    for (const message of messages) list.push(message);
    this.#lists.set(key, list);
    return list as M[];
  }
}

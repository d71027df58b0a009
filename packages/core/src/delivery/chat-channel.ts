import { countReplies, type MessageInput, type Role } from "../context/message.js";
import type { PromptContext } from "../context/prompt-context.js";
import { applySlots } from "../placement/apply-slots.js";
import { assemble } from "../placement/assemble.js";
import { chooseBreakpoints } from "../placement/breakpoints.js";
import { choosePlacement, withNoTools } from "../placement/choose-placement.js";
import { fenceTag } from "../placement/fence.js";
import { layOut } from "../placement/lay-out.js";
import type { MessageFormat } from "../placement/message-format.js";
import { type Anchors, type Edit, findAnchors } from "../placement/plan.js";
import { describeRequest } from "../receipts/describe-request.js";
import type { ToolSession } from "../session/tool-session.js";
import { planAppend } from "./append.js";
import type { ChatRequest } from "./chat-request.js";
import { DEFAULT_MAX_STALE_CHARS } from "./delivery-options.js";
import { planEphemeral } from "./ephemeral.js";
import type { Call, Planned } from "./planned.js";
import { type DeliveryRecord, EMPTY_RECORD, withoutUnanswered } from "./record.js";

interface LastCall {
  readonly messages: readonly unknown[];
  readonly length: number;
  readonly ctx: PromptContext;
}

/** One conversation's way to a chat model: the agent and every adapter come through here. */
export class ChatChannel {
  record: DeliveryRecord = EMPTY_RECORD;
  readonly #session: ToolSession;
  #last: LastCall | undefined;
  /** The previous ephemeral call's blocks, to tell which are changing. */
  #lastSent: ReadonlySet<string> | undefined;

  constructor(session: ToolSession) {
    this.#session = session;
  }

  /** The messages to send: the host's, with the current segments. */
  async inject<M>(format: MessageFormat<M>, request: ChatRequest<M>): Promise<M[]> {
    const messages = request.messages.slice();
    const roles = messages.map((message) => format.role(message));
    const anchors = findAnchors(roles);
    const ctx = this.#contextFor(format, request, messages, roles, anchors);
    const { segments, receipt } = await this.#session.collect("chat", ctx, {
      activeTools: this.#activeTools(request),
      signal: request.signal,
    });

    const chosen = choosePlacement(request.model, request.placement);
    const hasResultsOnly = request.tools.length === 0 && roles.includes("tool");
    const placement = hasResultsOnly ? withNoTools(request.model, chosen) : chosen;
    const all = assemble("chat", request.prompts ?? {}, segments, ctx);
    const replacement = all.find(({ position }) => position === "reformat_input_prompt");
    const blocks = all.filter((block) => block !== replacement);
    const call: Call = { roles, anchors, placement, blocks, replacement };
    const { delivery = "auto" } = request;
    const appends = delivery === "append" || (delivery === "auto" && placement.bindsThinking);
    const planned = appends ? this.#append(format, request, messages, call) : this.#ephemeral(call);

    const own = messages.map((message, index) =>
      index < planned.stripBefore && roles[index] === "assistant"
        ? format.withoutReasoning(message)
        : message,
    );
    if (request.cache !== false) {
      this.#markBreakpoints(
        format,
        own,
        call,
        appends ? [] : planned.edits,
        request.reservedBreakpoints,
      );
    }
    const slots = layOut(messages.length, anchors.leading, planned.edits);
    this.#session.report(ctx, receipt, () => ({
      placement,
      delivery: appends ? "append" : "ephemeral",
      recovery: planned.recovery,
      request: describeRequest(
        slots,
        own.map((message) => message && format.view(message)),
        anchors,
      ),
    }));
    return applySlots(slots, own, format, placement);
  }

  #contextFor<M>(
    format: MessageFormat<M>,
    request: ChatRequest<M>,
    messages: readonly M[],
    roles: readonly Role[],
    { leading, input }: Anchors,
  ): PromptContext {
    const last = this.#last;
    if (last?.messages === request.messages && last.length === messages.length) return last.ctx;

    const view = (from: number, to?: number): MessageInput[] =>
      messages.slice(from, to).map((message) => format.view(message));
    const turnStart = Math.max(leading, input + 1);
    const ctx = this.#session.context({
      input: (input >= 0 && view(input, input + 1)[0]) || "",
      conversation: () => view(leading, Math.max(leading, input)),
      intermediate: () => view(turnStart),
      step: countReplies(roles.slice(turnStart)),
      additionalInfo: request.additionalInfo,
      locale: request.locale,
    });
    this.#last = { messages: request.messages, length: messages.length, ctx };
    return ctx;
  }

  #activeTools({ tools, activeTools }: ChatRequest<unknown>): string[] {
    const names = [...tools.map(({ name }) => name), ...this.#session.contextOnlyTools];
    const allowed = activeTools && new Set(activeTools);
    return allowed ? names.filter((name) => allowed.has(name)) : names;
  }

  #ephemeral(call: Call): Planned {
    this.record = withoutUnanswered(this.record, call.roles);
    return planEphemeral(call);
  }

  #append<M>(
    format: MessageFormat<M>,
    request: ChatRequest<M>,
    messages: readonly M[],
    call: Call,
  ): Planned {
    const { tools, maxStaleChars = DEFAULT_MAX_STALE_CHARS } = request;
    const views = messages.map((message) => format.view(message));
    const appended = planAppend({ ...call, views, tools, maxStaleChars }, this.record);
    this.record = appended.record;
    return appended;
  }

  #markBreakpoints<M>(
    format: MessageFormat<M>,
    messages: (M | null)[],
    { roles, anchors, placement }: Call,
    passing: readonly Edit[],
    reserved = 0,
  ): void {
    const { breakpointKinds = ["cache-control", "cache-point"] } = format;
    if (placement.cache === "none" || !breakpointKinds.includes(placement.cache)) return;
    const keyOf = ({ block }: Edit): string => fenceTag(block.parts);
    const lastSent = this.#lastSent;
    this.#lastSent = new Set(passing.map(keyOf));
    const changing = passing.filter((edit) => lastSent?.has(keyOf(edit)) === false);
    const own = messages.map((message) => (message ? format.countBreakpoints(message) : 0));
    for (const index of chooseBreakpoints({
      roles,
      anchors,
      placement,
      passing,
      changing,
      own,
      reserved,
    })) {
      const message = messages[index];
      if (message) messages[index] = format.markBreakpoint(message, placement.cache);
    }
  }
}

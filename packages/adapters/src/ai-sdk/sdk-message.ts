/**
 * What the AI SDK's `ModelMessage` and its providers' prompt messages have in common, in versions
 * 6 and 7. Whatever else they hold is carried along unread.
 */
export interface SdkMessage extends WithOptions {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly content: string | readonly SdkPart[];
}

export interface SdkPart extends WithOptions {
  readonly type: string;
  readonly text?: string;
  readonly toolCallId?: string;
  readonly output?: SdkOutput;
}

export interface SdkOutput extends WithOptions {
  readonly type: string;
  readonly value?: unknown;
  readonly reason?: string;
}

export interface WithOptions {
  readonly providerOptions?: Readonly<
    Record<string, Readonly<Record<string, unknown>> | undefined>
  >;
}

export function sdkParts({ content }: SdkMessage): readonly SdkPart[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export const isReasoning = ({ type }: SdkPart): boolean => type.startsWith("reasoning");

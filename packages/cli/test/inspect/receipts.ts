import type { CallReceipt, ReceiptRow, RequestBlock, RequestMessage } from "inject-prompt";

const position = "system_msg_prompt";

export const row = (tool: string, fields: Partial<ReceiptRow> = {}): ReceiptRow => ({
  tool,
  position,
  outcome: "injected",
  chars: 40,
  tokens: 10,
  ms: 0.1,
  ...fields,
});

export const segment = (tool: string, text: string): RequestBlock => ({
  source: "tool",
  tool,
  position,
  text,
});

export const said = (
  role: RequestMessage["role"],
  text: string,
  source: RequestBlock["source"] = "history",
): RequestMessage => ({ role, blocks: [{ source, text }] });

export const receipt = (fields: Partial<CallReceipt> = {}): CallReceipt => ({
  sessionId: "session-a",
  call: 1,
  time: Date.UTC(2026, 0, 1),
  family: "chat",
  step: 0,
  placement: null,
  delivery: "ephemeral",
  recovery: null,
  tools: [],
  request: [said("user", "Hello", "input")],
  firstDifference: null,
  ...fields,
});

/** One session with ten tools, whose history grows by two messages a call. Call 700 has a failure. */
export function* conversation(calls: number): Generator<CallReceipt> {
  const history: RequestMessage[] = [];
  const names = Array.from({ length: 10 }, (_, n) => `tool_${n}`);
  for (let call = 1; call <= calls; call++) {
    const tools = names.map((name, n) =>
      call === 700 && n === 3
        ? row(name, { outcome: "failed", tokens: 0, error: "The index is closed." })
        : row(name, { tokens: 20 + (Math.floor(call / (5 + 9 * n)) % 7) * n }),
    );
    const segments = tools
      .filter(({ outcome }) => outcome === "injected")
      .map(({ tool, tokens }) => segment(tool, `State ${tokens} of ${tool}.`.padEnd(200, " etc.")));
    const question = `Question ${call}`;
    const system: RequestMessage = { role: "system", blocks: segments };
    yield receipt({ call, tools, request: [system, ...history, said("user", question, "input")] });
    history.push(said("user", question), said("assistant", `Answer ${call}`));
  }
}

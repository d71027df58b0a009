import { loadMcpTools } from "inject-prompt/mcp";
import { CLIENTS, hanging, LIVE, offering, serve, V2 } from "./support.js";

describe.each(CLIENTS)("loading, through $sdk", (kind) => {
  test("needs a client that is connected", async () => {
    const { client } = await serve(kind, offering([]));
    await client.close();
    for (const idle of [kind.create(), client]) {
      await expect(loadMcpTools(idle)).rejects.toThrow("Await client.connect(transport)");
    }
  });

  test("gives up on a server that does not list its tools", async () => {
    const { client } = await serve(kind, { "tools/list": hanging().handler });
    await expect(loadMcpTools(client, { timeoutMs: 20 })).rejects.toThrow(
      /"notes" failed to list its tools: .* 20 ms \(timeoutMs\)/,
    );
  });

  test("can be aborted", async () => {
    const slow = hanging();
    const { client } = await serve(kind, { "tools/list": slow.handler });
    const load = new AbortController();
    const loading = loadMcpTools(client, { signal: load.signal });
    await slow.started;
    load.abort(new Error("Stopped."));
    await expect(loading).rejects.toBe(load.signal.reason);
  });
});

test.each([
  [null, "options must be an object { tools, prefix,"],
  [{ tool: ["a"] }, 'options has no setting "tool". Did you mean "tools"?'],
  [{ tools: "a" }, 'tools must be a list of names, or a function, but is "a".'],
  [{ instructions: true }, "instructions must be a position"],
  [{ resources: ["notes://a"] }, "resources must be a list of { uri, chat, desk }"],
  [{ timeoutMs: 0 }, "timeoutMs must be a number above 0"],
  [{ instructions: { ...LIVE, name: "my rules" } }, '"my rules", which providers refuse'],
  [{ resources: [{ uri: "notes://a", ...LIVE }] }, '"notes" has no resources'],
])("the options %j are refused", async (options, message) => {
  const { client } = await serve(V2, offering([]), { capabilities: { tools: {} } });
  await expect(loadMcpTools(client, options)).rejects.toThrow(message);
});

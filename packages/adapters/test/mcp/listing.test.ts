import fc from "fast-check";
import { loadMcpTools } from "inject-prompt/mcp";
import { CLIENTS, listed, MODERN, offering, open, serve, V1, V2 } from "./support.js";

/** Pages of tool names, by cursor. The first page has none. */
const paged = (pages) => ({
  "tools/list": (params) => {
    const [names, nextCursor] = pages[params?.cursor ?? "first"];
    return { tools: names.map((name) => listed(name)), nextCursor };
  },
});

async function openOn(tools, options, kind = V2) {
  return open((await serve(kind, offering(tools))).client, options);
}

describe.each(CLIENTS)("the list of tools, through $sdk", (kind) => {
  test("has every page, past an empty page and an empty cursor", async () => {
    const pages = { first: [["a", "b"], "2"], 2: [[], ""], "": [["b", "c"]] };
    const { names, logs } = await open((await serve(kind, paged(pages))).client);
    expect(names).toEqual(["a", "b", "c"]);
    expect(logs()).toEqual([]);
  });

  test("stays fixed in a session, and is fresh on the next load", async () => {
    const tools = [listed("old")];
    const { client } = await serve(kind, { "tools/list": () => ({ tools, ttlMs: 600_000 }) });
    const before = await open(client);
    tools.push(listed("new"));
    expect((await open(client)).names).toEqual(["old", "new"]);
    expect(before.session.definitions).toHaveLength(1);
  });

  test("is empty for a server that has no tools", async () => {
    const { client } = await serve(kind, {}, { capabilities: {} });
    expect(await loadMcpTools(client)).toEqual([]);
  });
});

describe("a list that is wrong", () => {
  const malformed = [listed("good"), { name: "bad", inputSchema: { type: "string" } }, {}];

  test.each([V1, V2])("in one tool loses only that tool, through $sdk", async (kind) => {
    const { names, logs } = await openOn(malformed, {}, kind);
    expect(names).toEqual(["good"]);
    expect(logs()).toEqual([
      'MCP server "notes" lists a tool with no name. It is left out.',
      'MCP server "notes" has a tool that is left out, "bad": inputSchema.type is "string", not "object".',
    ]);
  });

  test("in one tool is refused by the client itself on protocol 2026-07-28", async () => {
    await expect(openOn(malformed, {}, MODERN)).rejects.toThrow(/list its tools: [^]*inputSchema/);
  });

  test("in a circle ends with a warning, and keeps its tools", async () => {
    const pages = { first: [["a"], "2"], 2: [["b"], "first"] };
    const { names, logs } = await open((await serve(V2, paged(pages))).client);
    expect(names).toEqual(["a", "b"]);
    expect(logs()).toEqual([expect.stringContaining("lists its tools in a circle")]);
  });

  test("with no end is refused", async () => {
    let page = 0;
    const { client } = await serve(V2, {
      "tools/list": () => ({ tools: [], nextCursor: String(page++) }),
    });
    await expect(open(client)).rejects.toThrow("had not finished listing its tools after 1000");
  });

  test("with two tools of one name keeps the first", async () => {
    const tools = ["First.", "Second."].map((description) => listed("a", { description }));
    const { session, logs } = await openOn(tools);
    expect(session.definitions).toMatchObject([{ name: "a", description: "First." }]);
    expect(logs()).toEqual([expect.stringContaining('lists two different tools as "a"')]);
  });
});

describe("names", () => {
  test.each([
    ["get-sum", "get-sum"],
    ["files.read", "files_read"],
    ["github/create issue", "github_create_issue"],
    ["3d_render", "_3d_render"],
    ["搜索", "__"],
    ["x".repeat(128), "x".repeat(64)],
  ])("%s is offered as %s, and called by its own name", async (own, offered) => {
    const { session, names } = await openOn([listed(own)]);
    expect(names).toEqual([offered]);
    expect((await session.call(offered, {})).text).toBe(own);
  });

  test("where two would collide, the one that was legal keeps its name", async () => {
    const { names } = await openOn([listed("files.read"), listed("files_read")]);
    expect(names).toEqual([expect.stringMatching(/^files_read_[0-9a-f]{6}$/), "files_read"]);
  });

  test("any names become legal and distinct, whatever their order", async () => {
    const unit = fc.constantFrom("a", "_", ".", "1", "é", "😀", "\ud800", "a".repeat(62));
    const lists = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 3 }), { size: "+1" });
    const namesFor = async (own) => (await openOn(own.map((name) => listed(name)))).names;
    const property = fc.asyncProperty(lists, async (own) => {
      const names = await namesFor(own);
      expect(new Set(names).size).toBe(own.length);
      expect(names.filter((name) => !/^[a-zA-Z_][\w-]{0,63}$/.test(name))).toEqual([]);
      expect(await namesFor(own.toReversed())).toEqual(names.toReversed());
    });
    await fc.assert(property, { seed: 6, numRuns: 20 });
  });

  test("a prefix goes before each, and the server never sees it", async () => {
    const { session, names } = await openOn([listed("search")], { prefix: "work" });
    expect(names).toEqual(["work_search"]);
    expect((await session.call("work_search", {})).text).toBe("search");
  });
});

describe("the tools option", () => {
  const tools = [listed("files.read", { annotations: { readOnlyHint: true } }), listed("erase")];

  test.each([
    ["the server's own names", ["files.read"], ["files_read"]],
    ["a test", (tool) => !tool.annotations?.readOnlyHint, ["erase"]],
    ["an empty list", [], []],
  ])("takes %s", async (_what, choice, expected) => {
    expect((await openOn(tools, { tools: choice })).names).toEqual(expected);
  });

  test("refuses a name that the server lacks", async () => {
    await expect(openOn(tools, { tools: ["files_read"] })).rejects.toThrow(
      'MCP server "notes" has no tool "files_read". Did you mean "files.read"?',
    );
  });
});

describe("schemas", () => {
  const withSchema = (inputSchema) => openOn([{ name: "a", inputSchema }]);
  const withField = (field) => ({ type: "object", properties: { field } });

  test("a schema reaches the model as the server wrote it", async () => {
    const schema = {
      ...withField({ $ref: "#/$defs/tree" }),
      $defs: { tree: { type: "array", items: { $ref: "#/$defs/tree" }, default: null } },
      required: ["field"],
    };
    const { session } = await withSchema(schema);
    expect(session.definitions).toEqual([{ name: "a", description: "a", parameters: schema }]);
  });

  test.each([undefined, {}, { type: "object", properties: null, required: null }])(
    "%j means no parameters",
    async (schema) => {
      const { session } = await withSchema(schema);
      expect(session.definitions[0].parameters).toEqual({ type: "object", properties: {} });
    },
  );

  test.each([
    ["text", 'inputSchema is "text", not a JSON Schema.'],
    [withField({ type: "str" }), "inputSchema.properties.field.type"],
    [withField({ type: "string", required: "yes" }), "inputSchema.properties.field.required"],
    [withField({ $ref: "#/$defs/gone" }), 'refers to "#/$defs/gone", which it does not hold'],
  ])("%j leaves its tool out, with the cause", async (schema, cause) => {
    const { names, logs } = await withSchema(schema);
    expect(names).toEqual([]);
    expect(logs()).toEqual([expect.stringContaining(cause)]);
  });

  test.each([
    withField({ type: "string", pattern: "(?P<word>\\w+)" }),
    { patternProperties: { "(?P<word>\\w+)": {} }, additionalProperties: false },
  ])("a pattern in another language's dialect is left to the server: %j", async (schema) => {
    const { session } = await withSchema(schema);
    expect(await session.call("a", { field: "x" })).toEqual({ text: "a", isError: false });
  });
});

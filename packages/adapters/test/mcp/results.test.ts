import { fail } from "../../../core/test/support.js";
import { CLIENTS, listed, offering, open, serve } from "./support.js";

const PNG = "iVBORw0KGgo=";
const text = (value, ...audience) => ({ type: "text", text: value, annotations: { audience } });
const image = { type: "image", data: PNG, mimeType: "image/png" };

describe.each(CLIENTS)("through $sdk", (kind) => {
  async function answering(result, options?, fields?) {
    const { client } = await serve(
      kind,
      offering([listed("run", fields)], () => result),
    );
    const opened = await open(client, options);
    return { ...opened, call: (args = {}) => opened.session.call("run", args) };
  }

  describe("content for the user only", () => {
    const table = text("A table", "user");

    test("goes to onUserContent, and not to the model", async () => {
      const secret = { ...image, annotations: { audience: ["user"] } };
      const content = [
        text("a", "assistant"),
        table,
        text("b", "user", "assistant"),
        secret,
        text("c"),
      ];
      const seen = [];
      const onUserContent = (blocks, { name }) => seen.push([name, blocks]);
      const { call } = await answering({ content }, { onUserContent, images: true });
      expect(await call()).toEqual({ text: "a\nb\nc", isError: false });
      expect(seen).toEqual([["run", [table, secret]]]);
    });

    test.each([
      { content: [table] },
      { content: [table], isError: true },
      { content: [text('{"a":1}', "user")], structuredContent: { a: 1 } },
    ])("leaves a note if it is all of %j", async (result) => {
      const { call } = await answering(result);
      expect((await call()).text).toMatch(/^(Error: )?\[The result is for the user only.*\]$/);
    });

    test("cannot fail a call that has run", async () => {
      const onUserContent = fail(new Error("No screen"));
      const { call, logs } = await answering(
        { content: [text("Paid."), table] },
        { onUserContent },
      );
      expect(await call()).toEqual({ text: "Paid.", isError: false });
      expect(logs()).toEqual([expect.stringContaining("onUserContent failed: No screen")]);
    });
  });

  test("with images on, a result has those that providers can decode", async () => {
    const content = [
      text("Now:"),
      { ...image, mimeType: "image/jpeg" },
      { type: "resource", resource: { uri: "notes://a", blob: PNG } },
      { type: "image", data: btoa("<svg/>"), mimeType: "image/svg+xml" },
    ];
    const { call } = await answering({ content }, { images: true });
    const result = await call();
    expect(result.text.split("\n")).toEqual([
      "Now:",
      "[image/png]",
      "Resource notes://a:",
      "[image/png]",
      "[6 bytes of image/svg+xml, not shown]",
    ]);
    const png = { type: "image", image: `data:image/png;base64,${PNG}`, mediaType: "image/png" };
    expect(result.images).toEqual([png, png]);
  });

  test.each([
    [{ type: "string", format: "date-time" }, "2026-12-25T09:00:00"],
    [{ type: "array", items: { type: "string", format: "uri" } }, ["wiki/München"]],
    [{ type: "object", example: { id: 7 } }, {}],
    [{ type: "string", nullable: true }, null],
  ])("the model sees %j, and %j reaches the server", async (field, value) => {
    const inputSchema = { type: "object", properties: { a: field, format: field } };
    const { call, session } = await answering({ content: [text("Ran.")] }, {}, { inputSchema });
    expect(session.definitions[0].parameters).toEqual(inputSchema);
    expect((await call({ a: value })).text).toBe("Ran.");
    expect((await call({ format: 1 })).text).toContain("arguments.format");
  });

  test("a root oneOf is kept from providers, and still checked", async () => {
    const inputSchema = { type: "object", oneOf: [{ required: ["id"] }, { required: ["path"] }] };
    const { call, session } = await answering({ content: [text("Ran.")] }, {}, { inputSchema });
    expect(session.definitions[0].parameters).not.toHaveProperty("oneOf");
    expect([(await call({ id: 1 })).isError, (await call({})).isError]).toEqual([false, true]);
  });
});

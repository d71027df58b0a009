import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, scratchFolder, writeFiles } from "../../test/support/scratch.js";
import { DocsIndex } from "../common/docs/docs-index.js";
import { readDocs } from "../common/docs/read-docs.js";
import { splitPassages } from "../common/docs/split-passages.js";

const scratch = scratchFolder();
let folders = 0;

function folderOf(files: Record<string, string>) {
  const folder = join(scratch, String(++folders));
  mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

describe("reading a folder", () => {
  it("says that it is missing", async () => {
    const folder = join(scratch, "nowhere");
    await expect(readDocs(folder)).rejects.toThrow(`from ${folder}: there is no such folder.`);
  });

  it.each([{}, { "a.txt": "Text" }, { "a.md": "\ufeff \r\n" }])(
    "says that %j has no Markdown",
    async (files) => {
      await expect(readDocs(folderOf(files))).rejects.toThrow(/^Found no Markdown text in .* Give/);
    },
  );

  const page =
    "---\ntitle: 手册\n---\n\n## 退款\n\n退款会在七个工作日内到账。\n无需手续费。\n\n## 发货\n\n当天发出。\n";
  it.each([
    ["UTF-8", Buffer.from(page)],
    ["a BOM", Buffer.from(`\ufeff${page}`)],
    ["CRLF", Buffer.from(page.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(page.replaceAll("\n", "\r"))],
    ["UTF-16 LE", Buffer.from(`\ufeff${page}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\ufeff${page}`, "utf16le").swap16()],
  ])("finds Chinese text in a file with %s", async (_form, bytes) => {
    const folder = folderOf({});
    writeFileSync(join(folder, "说明.MD"), bytes);

    expect((await DocsIndex.fromFolder(folder)).search("退款多久到账？")).toMatchObject([
      {
        file: "说明.MD",
        headings: ["手册", "退款"],
        text: "退款会在七个工作日内到账。\n无需手续费。",
      },
    ]);
  });

  it("warns of a file in another encoding, and reads the rest", async () => {
    const folder = folderOf({ "good.md": "Tea" });
    writeFileSync(join(folder, "bad.md"), Buffer.from("Café", "latin1"));
    const warnings = [];
    const index = await DocsIndex.fromFolder(folder, (warning) => warnings.push(warning));

    expect(warnings).toEqual(["Skipped bad.md: it is not UTF-8 text. Save it as UTF-8."]);
    expect(index.search("tea")).toHaveLength(1);
  });

  it("goes down once, past hidden folders, node_modules and a link in a circle", async () => {
    const folder = folderOf({ "a/b.mdx": "x", ".git/c.md": "x", "node_modules/d.md": "x" });
    symlinkSync(folder, join(folder, "a/loop"), "junction");

    expect(await readDocs(folder)).toEqual({ docs: [{ file: "a/b.mdx", text: "x" }], skipped: [] });
  });

  it("takes a single file", async () => {
    const { docs } = await readDocs(join(folderOf({ "a.md": "x" }), "a.md"));
    expect(docs).toEqual([{ file: "a.md", text: "x" }]);
  });
});

describe("passages", () => {
  const split = (text: string) => splitPassages({ file: "a.md", text });

  it("follow the headings, but not a comment in code or an MDX import", () => {
    const text = 'import X from "x";\n\n# A\n\n```sh\n# no\n```\n\n### B\n\nb\n\n## C\n\nc';
    expect(split(text).map(({ headings, text }) => [headings.join(), text])).toEqual([
      ["A", "```sh\n# no\n```"],
      ["A,B", "b"],
      ["A,C", "c"],
    ]);
  });

  it.each([
    ["a table", "| a |\n| - |\n", "| row |\n", "", /^\| a \|\n\| - \|\n\| row/],
    ["code", "```js\n", "row();\n", "```", /^```js\nrow[^]*\n```$/],
    ["a paragraph", "", "row ", "", /^row /],
  ])("cut %s that is too long into whole pieces, and lose nothing", (_, head, row, tail, shape) => {
    const texts = split(head + row.repeat(2_000) + tail).map(({ text }) => text);

    expect(texts.join().match(/row/g)).toHaveLength(2_000);
    expect(texts.filter((text) => text.length > 3_700 || !shape.test(text))).toEqual([]);
  });
});

describe("searching the AI SDK's docs", () => {
  let index: DocsIndex;
  beforeAll(async () => {
    index = await DocsIndex.fromFolder(join(CHECKOUT, "node_modules/ai/docs"));
  });

  it.each([
    ["What is an embedding?", "vectors"],
    ["How do I set a timeout for generateText?", "timeout: "],
    ["What is the default number of retries?", "maxRetries"],
    ["How do I force the model to call a specific tool?", "toolChoice"],
    ["How do I limit the number of output tokens?", "maxOutputTokens"],
  ])("%s finds %s", (question, answer) => {
    const hits = index.search(question).map(({ text }) => text);
    expect(hits.join("\n")).toContain(answer);
  });

  it.each(["", "the of and", "sourdough"])("%j finds nothing", (query) => {
    expect(index.search(query)).toEqual([]);
  });
});

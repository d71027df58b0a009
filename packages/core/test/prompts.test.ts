import {
  BasePrompt,
  createPromptContext,
  FStrPromptTemplate,
  Locale,
  MultimodalPrompt,
  NormalizePrompt,
} from "inject-prompt";
import { collect, ctx, injecting } from "./support.js";

const promptOf = (Template, source, variables?) =>
  new NormalizePrompt({
    template: new Template({ templates: { [Locale.DEFAULT]: source } }),
    variables,
  });

describe("an f-string", () => {
  const render = (source, variables) =>
    promptOf(FStrPromptTemplate, source, variables).formatToString(ctx);

  test.each([
    ["Greet {name}.", { name: "Ada" }, "Greet Ada."],
    ["{stock.nuts} {stock.size}", { stock: new Map([["nuts", 3]]) }, "3 1"],
    ["{{a}} {{{a}}}", { a: 1 }, "{a} {1}"],
    ["{a} {b}", { a: "{b}", b: "$& {{" }, "{b} $& {{"],
    ["{名字} {user.tags}", { 名字: "李", user: { tags: ["x"] } }, '李 ["x"]'],
    [
      "{a} {b} {c} {d}",
      { a: 0, b: false, c: null, d: new Date(0) },
      "0 false null 1970-01-01T00:00:00.000Z",
    ],
  ])("%s renders", (source, variables, text) => expect(render(source, variables)).toBe(text));

  test.each(["name", "user.name", "constructor", "__proto__"])("names the missing %s", (name) => {
    expect(() => render(`{${name}}`, {})).toThrow(`"${name}" has no value`);
  });

  test.each(["a {", "a }", '{"d":1}', "{}"])(
    "%s is a syntax error that gives the repair",
    (source) => {
      expect(() => promptOf(FStrPromptTemplate, source)).toThrow(/for a literal brace/);
    },
  );

  test("with no variables reads additionalInfo", () => {
    const withInfo = createPromptContext({ input: "", additionalInfo: { name: "Ada" } });
    expect(promptOf(FStrPromptTemplate, "{name}").formatToString(withInfo)).toBe("Ada");
  });
});

describe("locales", () => {
  const tags = [Locale.DEFAULT, "zh_CN", "zh-Hant", "pt", "pt-BR", "sr-Cyrl"];
  const templates = Object.fromEntries(tags.map((tag) => [tag, tag]));
  const render = (locale, options?) =>
    new NormalizePrompt({
      template: new FStrPromptTemplate({ templates, ...options }),
    }).formatToString(createPromptContext({ input: "", locale }));

  test.each([
    ["zh-CN", "zh_CN"],
    ["ZH-cn", "zh_CN"],
    ["zh_CN.UTF-8", "zh_CN"],
    ["zh", "zh_CN"],
    ["zh-Hans-SG", "zh_CN"],
    ["zh-TW", "zh-Hant"],
    ["zh-yue-HK", "zh-Hant"],
    ["zh-cmn-Hans-CN", "zh_CN"],
    ["yue-CN", "zh_CN"],
    ["ar-aao", "default"],
    ["pt_BR@euro", "pt-BR"],
    ["pt-PT", "pt"],
    ["pt-BR-u-nu-latn", "pt-BR"],
    ["sr-Latn", "default"],
    ["de", "default"],
    ["C.UTF-8", "default"],
    [undefined, "default"],
  ])("%s gets the %s text", (locale, text) => expect(render(locale)).toBe(text));

  test("activeLanguage wins over the context", () => {
    expect(render("pt", { activeLanguage: Locale.ZH_CN })).toBe("zh_CN");
  });

  test("mistakes are explained", () => {
    expect(() => render("not a locale")).toThrow(/BCP 47/);
    expect(() => render("de", { templates: { fr: "a" } })).toThrow(/Add one for Locale.DEFAULT/);
    expect(() => render("de", { templates: { zh_CN: "a", "zh-cn": "b" } })).toThrow(
      /Two templates/,
    );
    expect(() => render("de", { templates: "a" })).toThrow(/must map locales to text/);
  });
});

describe("a multimodal prompt", () => {
  const PNG = "iVBORw0KGgo=";
  const inline = { type: "image", image: `data:image/png;base64,${PNG}`, mediaType: "image/png" };
  const imageOf = (image) =>
    new MultimodalPrompt({ parts: [{ type: "image", image }] }).formatToParts(ctx)[0];

  test("gives its text and images in order", () => {
    const parts = ["{literal}", inline, promptOf(FStrPromptTemplate, "{a}", { a: "after" })];
    const [segment] = collect([injecting("a", () => new MultimodalPrompt({ parts }))]).segments;
    expect(segment.text).toBe("{literal}\nafter");
    expect(segment.parts).toEqual([
      { type: "text", text: "{literal}" },
      inline,
      { type: "text", text: "after" },
    ]);
  });

  test("takes bytes, base64 and URLs", () => {
    const bytes = new Uint8Array(Buffer.from(PNG, "base64"));
    expect([bytes, PNG, inline.image].map(imageOf)).toEqual([inline, inline, inline]);
    expect(imageOf(new URL("https://example.com/a.png")).image).toBe("https://example.com/a.png");
  });

  test("takes bytes of any size, and a view of a part of them", () => {
    const bytes = Buffer.concat([Buffer.from(`AAAA${PNG}`, "base64"), Buffer.alloc(500_000, 251)]);
    const view = bytes.subarray(3);
    expect(imageOf(view).image).toBe(`data:image/png;base64,${view.toString("base64")}`);
  });

  test.each(["./shot.png", "", "file:///shot.png", "AAAA"])("refuses %j", (image) => {
    expect(() => imageOf(image)).toThrow(/An image must be/);
  });
});

test("a subclass of BasePrompt is rendered once for each call", () => {
  let renders = 0;
  class Echo extends BasePrompt {
    formatToString({ inputText }) {
      return `${inputText} ${++renders}`;
    }
  }
  expect(collect([injecting("a", () => new Echo())]).segments[0].text).toBe("Hello 1");
  expect(renders).toBe(1);
});

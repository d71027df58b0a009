import { jest } from "@jest/globals";
import { countTokens as realCount } from "gpt-tokenizer";
import { MultimodalPrompt, PromptCollector, RequiredToolError } from "inject-prompt";
import { collect, ctx, fail, injecting, memoryLogger, outcomes, thrownBy } from "./support.js";

const byLength = (text) => text.length;
const sized = (sizes) =>
  Object.entries(sizes).map(([name, size]) => injecting(name, () => "x".repeat(size)));
const within = (maxTokens, sizes, policy = {}) =>
  collect(sized(sizes), { budget: { maxTokens, countTokens: byLength }, policy });

describe("the shared budget", () => {
  test("is off by default", () => {
    expect(outcomes(collect(sized({ a: 1_000_000 })))).toEqual({ a: "injected" });
  });

  test("drops the lowest priority first, and never reorders", () => {
    const result = within(20, { a: 10, b: 10, c: 10 }, { b: { priority: -1 }, c: { priority: 9 } });
    expect(result.segments.map(({ tool }) => tool)).toEqual(["a", "c"]);
    expect(result.receipt[1]).toMatchObject({
      outcome: "dropped",
      tokens: 10,
      error: expect.stringContaining("budget of 20"),
    });
  });

  test("drops the later of equals", () => {
    expect(outcomes(within(19, { a: 10, b: 10 }))).toEqual({ a: "injected", b: "dropped" });
  });

  test("does not let a segment that can never fit crowd out the rest", () => {
    const result = within(20, { huge: 21, small: 5 }, { huge: { priority: 9 } });
    expect(outcomes(result)).toEqual({ huge: "dropped", small: "injected" });
  });

  test("keeps a required tool over any priority", () => {
    const result = within(10, { a: 10, b: 10 }, { a: { priority: 9 }, b: { required: true } });
    expect(outcomes(result)).toEqual({ a: "dropped", b: "injected" });
  });
});

describe("a required tool", () => {
  test("that does not fit fails the call, with the receipt", () => {
    const error = thrownBy(() => within(5, { a: 1, b: 10 }, { b: { required: true } }));
    expect(error).toBeInstanceOf(RequiredToolError);
    expect(error.message).toMatch(/"b" is required.*budget of 5/);
    expect(error.receipt).toHaveLength(2);
  });

  test("fails the call by throwing, but not by having nothing to say", () => {
    const policy = { a: { required: true } };
    expect(() => collect([injecting("a", fail(new Error("boom")))], { policy })).toThrow(
      /"a" is required.*boom/,
    );
    expect(outcomes(collect([injecting("a", () => null)], { policy }))).toEqual({ a: "empty" });
  });
});

describe("a tool's own limit", () => {
  const TEXT = "👨‍👩‍👧‍👦🇯🇵e\u0301 𠮷𩸽𪚥野家 👍🏽 plain words, then 🏳️‍🌈𠀋𠂢";
  const boundaries = Array.from(new Intl.Segmenter().segment(TEXT), ({ index }) =>
    TEXT.slice(0, index),
  );

  test.each([
    ["the estimator", undefined],
    ["a real tokenizer", (text) => realCount(text)],
    ["length", byLength],
  ])("holds at every size under %s, cutting between graphemes", (_, countTokens) => {
    const run = (text, maxTokens?) =>
      collect([injecting("a", () => text)], {
        budget: { countTokens },
        policy: { a: { maxTokens } },
      });
    const full = run(TEXT).receipt[0].tokens;
    const seen = [];
    for (let limit = 1; limit <= full; limit++) {
      const {
        segments: [segment],
        receipt: [row],
      } = run(TEXT, limit);
      if (seen.at(-1) !== row.outcome) seen.push(row.outcome);
      if (row.outcome !== "truncated") continue;
      expect(segment.text.isWellFormed()).toBe(true);
      expect(boundaries).toContain(/^(.+)…(\[truncated\])?$/.exec(segment.text)[1]);
      expect(run(segment.text).receipt[0].tokens).toBe(row.tokens);
      expect(row.tokens).toBeLessThanOrEqual(limit);
    }
    expect(seen).toEqual(["dropped", "truncated", "injected"]);
  });

  test("keeps as much as fits beside the marker", () => {
    expect(within(99, { a: 50 }, { a: { maxTokens: 20 } }).segments[0].text).toBe(
      "xxxxxxxx…[truncated]",
    );
  });

  test("counts images, and gives them up before text", () => {
    const prompt = new MultimodalPrompt({
      parts: ["A chart.", { type: "image", image: "iVBORw0KGgo=" }],
    });
    const { segments } = collect([injecting("a", () => prompt)], {
      policy: { a: { maxTokens: 100 } },
    });
    expect(segments[0].parts).toEqual([{ type: "text", text: "A chart.…[truncated]" }]);
  });

  test("on a 1 MB run of one letter, counts the whole text only once", () => {
    let counted = 0;
    const countTokens = (text) => ((counted += text.length), text.length);
    collect(sized({ a: 1_000_000 }), {
      budget: { countTokens },
      policy: { a: { maxTokens: 100 } },
    });
    expect(counted).toBeLessThan(1_010_000);
  });
});

describe("counting", () => {
  test("the estimate of a 1 MB run of one letter is in proportion to its length", () => {
    const [small, large] = collect(sized({ small: 100_000, large: 1_000_000 })).receipt;
    expect(large.tokens / small.tokens).toBeCloseTo(10, 1);
  });

  test("unchanged text is not counted again", () => {
    const countTokens = jest.fn(byLength);
    const tools = [
      injecting("a", () => ["a", "b"].join()),
      injecting("b", () => new MultimodalPrompt({ parts: ["c"] })),
    ];
    const collector = new PromptCollector(tools, { budget: { countTokens } });
    for (let call = 0; call < 3; call++) collector.collect("chat", ctx);
    expect(countTokens.mock.calls).toEqual([["a,b"], ["c"]]);
  });

  test.each([fail(new Error("special token")), () => NaN, () => [1]])(
    "bad counter %# gives way to the estimator",
    (countTokens) => {
      const logger = memoryLogger();
      const [row] = collect(sized({ a: 40 }), { budget: { countTokens }, logger }).receipt;
      const [estimated] = collect(sized({ a: 40 })).receipt;
      expect(row).toMatchObject({
        outcome: "injected",
        tokens: estimated.tokens,
        warning: expect.stringContaining("countTokens failed"),
      });
      expect(logger.entries).toMatchObject([{ level: "warn", tool: "a" }]);
    },
  );

  test("with no budget, a segment past four million characters fails with a receipt", () => {
    const result = collect(sized({ fits: 4_000_000, over: 4_000_001 }));
    expect(outcomes(result)).toEqual({ fits: "injected", over: "failed" });
    expect(result.receipt[1].error).toContain("the limit is 4000000");
  });
});

test.each([
  [{ policy: { serch: {} } }, /"serch", which is not registered. Did you mean "search"/],
  [{ budget: { maxTokens: -1 } }, /budget.maxTokens must be a number, 0 or more, but is -1/],
  [{ budget: { maxTokens: NaN } }, /budget.maxTokens .* NaN/],
  [{ budget: { maxTokens: "9" } }, /budget.maxTokens .* "9"/],
  [{ budget: 500 }, /budget must be an object/],
  [{ budget: { max: 500 } }, /no setting "max"/],
  [{ policy: { search: { priority: NaN } } }, /policy.search.priority must be a finite number/],
  [{ policy: { search: { required: "yes" } } }, /true or false/],
])("%j is refused at construction", (options, message) => {
  expect(() => new PromptCollector(sized({ search: 1 }), options)).toThrow(message);
});

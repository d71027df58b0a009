// A host's own tool gains context, and stays as it is.
import * as ai from "ai";
import { defineTool, latestResults } from "inject-prompt";
import { withToolSession } from "inject-prompt/ai-sdk";
import { callable } from "../../core/test/support.js";
import { aiSdkHost } from "./ai-sdk/host.js";
import { calling, outcomesOf, sessionOf } from "./conformance/host.js";
import { langchainHost } from "./langchain/host.js";
import { openaiAgentsHost } from "./openai-agents/host.js";

const HITS = [{ title: "Tea", text: "Brew for three minutes." }];

/** `seen` gets what the hook reads before each model call. */
function following(follows: string) {
  const seen = [];
  const tool = defineTool({
    name: "tips",
    description: "Tips.",
    follows,
    position: { chat: "system_msg_prompt", desk: null },
    // inject-prompt-ignore hook-impure
    formatPrompt: (ctx) => `Call ${seen.push(latestResults(ctx, follows))}`,
  });
  return { seen, tool };
}

describe.each([
  ["the AI SDK", aiSdkHost(ai, withToolSession, "functions")],
  ["LangChain", langchainHost((session) => session)],
  ["LangChain, with a session for each thread", langchainHost((session) => () => session)],
  ["OpenAI Agents", openaiAgentsHost],
])("in %s", (_, host) => {
  test.each([
    ["text", "Brew for three minutes."],
    ["an object", { hits: HITS }],
    ["a list of objects", HITS],
    ["a list of strings", ["green", "black"]],
  ])("a hook reads %s that the host's tool returned, in later turns too", async (_, value) => {
    const { seen, tool } = following("search");
    const chat = host.open({
      session: sessionOf([tool]).session,
      ownTools: { search: () => value, other: () => "Other." },
      replies: [calling("search", "other", "search"), calling("other"), "One.", "Two."],
    });
    await chat.turn("Q1");
    await chat.turn("Q2");

    expect(seen).toEqual([[], [value, value], [value, value], [value, value]]);
  });

  test("a search that found nothing gives no hits", async () => {
    const { seen, tool } = following("search");
    const ownTools = { search: () => [] };
    const replies = [calling("search"), "Done."];
    await host.open({ session: sessionOf([tool]).session, ownTools, replies }).turn("Go");

    expect(seen.map((results) => results.flat())).toEqual([[], []]);
  });

  test("a hook reads our own tool's value without its notes, and not its error", async () => {
    const { seen, tool } = following("search");
    const search = callable("search", (_args, toolCtx) => {
      if (seen.length > 1) throw new Error("Boom");
      toolCtx.appendNote("The index is old.");
      return HITS;
    });
    const replies = [calling("search"), calling("search"), "Done."];
    await host.open({ session: sessionOf([tool, search]).session, replies }).turn("Go");

    // That SDK stores an error as it stores any text.
    expect(seen).toEqual([[], [HITS], host === openaiAgentsHost ? ["Error: Boom"] : []]);
  });

  test("a tool that the host has turned off leaves its follower off, with no warning", async () => {
    const { seen, tool } = following("search");
    const { session, receipts, logger } = sessionOf([tool]);
    const ownTools = { search: () => HITS };
    await host.open({ session, ownTools, replies: ["Hi."], filtered: () => ["search"] }).turn("Go");

    expect([seen, receipts.map(outcomesOf), logger.entries]).toEqual([
      [],
      [{ tips: "inactive" }],
      [],
    ]);
  });

  test("a name that matches nothing is reported once", async () => {
    const { seen, tool } = following("serch");
    const { session, logger } = sessionOf([tool]);
    const chat = host.open({ session, ownTools: { search: () => HITS }, replies: ["1", "2"] });
    await chat.turn("Q1");
    await chat.turn("Q2");

    expect(seen).toEqual([]);
    expect(logger.entries).toMatchObject([
      { level: "warn", tool: "tips", message: expect.stringContaining('Did you mean "search"?') },
    ]);
  });
});

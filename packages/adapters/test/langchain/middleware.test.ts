import { withToolSession } from "inject-prompt/langchain";
import {
  createAgent,
  createMiddleware,
  dynamicSystemPromptMiddleware,
  modelFallbackMiddleware,
  SystemMessage,
  toolStrategy,
} from "langchain";
import { z } from "zod";
import { callable, injecting } from "../../../core/test/support.js";
import { callingWith, everyPosition, OVERLOADED, sessionOf } from "../conformance/host.js";
import { FakeModel, linesOf } from "./fake-model.js";

const hinted = () => sessionOf([injecting("hint", () => "Hi.")]).session;
const GO = { messages: ["Go"] };

test("the application's middleware sees the session's tools, and no segment", async () => {
  const seen = [];
  const spy = createMiddleware({
    name: "Spy",
    wrapModelCall(request, handler) {
      seen.push(request.systemPrompt, ...linesOf(request.messages), request.tools[0].name);
      return handler(request);
    },
  });
  const { session } = sessionOf([...everyPosition(), callable("ping", () => "pong")]);
  const model = new FakeModel(["Done."]);
  await createAgent({ model, ...withToolSession(session, { middleware: [spy] }) }).invoke(GO);

  expect(seen).toEqual(["", "user: Go", "ping"]);
});

test("a segment joins a system prompt that middleware has made", async () => {
  const model = new FakeModel(["Done."]);
  const middleware = [dynamicSystemPromptMiddleware(() => "Be brief.")];
  await createAgent({ model, ...withToolSession(hinted(), { middleware }) }).invoke(GO);

  expect(model.requests[0].lines).toEqual(["system: Be brief. + Hi.", "user: Go"]);
});

test("a system message among the input's messages stays the only one", async () => {
  const model = new FakeModel(["Done."]);
  const agent = createAgent({ model, ...withToolSession(hinted()) });
  await agent.invoke({ messages: [new SystemMessage("Be brief."), "Go"] });

  expect(model.requests[0].lines).toEqual(["system: Be brief. + Hi.", "user: Go"]);
});

test("a fallback model gets the segments once", async () => {
  const fallback = new FakeModel(["Done."]);
  const spread = withToolSession(hinted(), { middleware: [modelFallbackMiddleware(fallback)] });
  await createAgent({
    model: new FakeModel([OVERLOADED]),
    systemPrompt: "Be brief.",
    ...spread,
  }).invoke(GO);

  expect(fallback.requests[0].lines).toEqual(["system: Be brief. + Hi.", "user: Go"]);
});

test("a structured response comes through", async () => {
  const responseFormat = toolStrategy(z.object({ score: z.number() }).meta({ title: "rate" }));
  const model = new FakeModel([callingWith("rate", { score: 5 })]);
  const agent = createAgent({ model, responseFormat, ...withToolSession(() => hinted()) });
  const result = await agent.invoke(GO, { configurable: { thread_id: "ada" } });

  expect(result.structuredResponse).toEqual({ score: 5 });
  expect(model.requests[0].lines).toEqual(["system: Hi.", "user: Go"]);
});

test("options that are functions read the run's context", async () => {
  const { session } = sessionOf([
    injecting("user", ({ additionalInfo, locale }) => `${additionalInfo.name} ${locale}`),
  ]);
  const model = new FakeModel(["Done."]);
  const agent = createAgent({
    model,
    contextSchema: z.object({ name: z.string(), language: z.string() }),
    ...withToolSession(session, {
      additionalInfo: ({ context }) => context,
      locale: ({ context }) => context.language,
    }),
  });
  await agent.invoke(GO, { context: { name: "Ada", language: "de" } });

  expect(model.requests[0].lines[0]).toBe("system: Ada de");
});

test("half of the middleware is refused", async () => {
  const middleware = withToolSession(hinted()).middleware.slice(1);

  await expect(createAgent({ model: new FakeModel([]), middleware }).invoke(GO)).rejects.toThrow(
    "Keep both of withToolSession's middleware",
  );
});

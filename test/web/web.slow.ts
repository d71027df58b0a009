// The web example's production build, in Chromium. Run it with: npm run test:web
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launchChromium } from "../../packages/cli/test/inspect/chromium.js";
import { run } from "../support/run.js";
import { CHECKOUT } from "../support/scratch.js";
import { openChat } from "./chat-page.js";
import { freePort } from "../support/redis-server.js";
import { folder, OPTIONS, START, startApp, startModel, startRedis } from "./servers.js";

const INSTALL_TIMEOUT = 1_200_000;
const FILE = join(folder, "support.db");

let browser, context, pageErrors, redis, redisPort;
const apps = {};
const onRedis = () => startApp("--no-build", "--redis", `redis://127.0.0.1:${redisPort}`);

beforeAll(async () => {
  redis = await startRedis((redisPort = await freePort()));
  apps.SQLite = await startApp("--sqlite", FILE);
  apps.Redis = await onRedis();
  browser = await launchChromium();
}, INSTALL_TIMEOUT);
afterAll(() => browser?.close());

// A context has its own cookies, so each test is a new customer.
beforeEach(async () => {
  pageErrors = [];
  context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.on("weberror", (error) => pageErrors.push(error.error().message));
});
afterEach(async () => {
  await context.close();
  expect(pageErrors).toEqual([]);
});

/** In a process of its own, because Jest does not see the example's packages. */
function sql(statement: string, ...values: string[]) {
  const program = `const [file, statement, ...values] = process.argv.slice(1);
    JSON.stringify(new (require("libsql"))(file).prepare(statement).all(...values))`;
  const args = ["--print", program, FILE, statement, ...values];
  const cwd = join(CHECKOUT, "examples/web");
  return JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: "utf8" }));
}

const idOf = (chat) => chat.page.url().split("/").at(-1);

describe.each(["SQLite", "Redis"])("on %s", (store) => {
  const open = () => openChat(context, apps[store].url);

  test("an answer cites an article that was injected, and a reload keeps both", async () => {
    const chat = await open();
    await chat.click("How long does shipping take?");
    await chat.reload();
    expect(await chat.answer()).toMatch(/^Standard shipping takes 3 to 5 .* \[1\]$/);
    expect(await chat.injected("help")).toEqual([expect.stringContaining("[1] Shipping times:")]);

    const source = chat.reply.locator("blockquote");
    expect(await source.isVisible()).toBe(false);
    await chat.reply.getByRole("link", { name: "[1]" }).click();
    await source.waitFor();
    expect(await source.textContent()).toContain("3 to 5 working days");
  });

  test("the cart follows an edit and a regenerated reply, and the memory does not", async () => {
    const chat = await open();
    for (const text of ["add a hat", "add red shoes", "add socks", "remember I like green"]) {
      await chat.say(text);
    }
    expect(await chat.cart()).toEqual(["hat", "red shoes", "socks"]);

    await chat.click("Edit", 1);
    expect(await chat.box.inputValue()).toBe("add red shoes");
    await chat.say("add blue shoes");
    expect(await chat.questions()).toEqual(["add a hat", "add blue shoes"]);
    expect(await chat.cart()).toEqual(["hat", "blue shoes"]);
    expect(await chat.facts()).toEqual(["I like green"]);

    await chat.click("Regenerate", 1);
    expect(await chat.cart()).toEqual(["hat", "blue shoes"]);
    const carts = (await chat.injected("cart")).map((text) => /Cart: (.*?)\./.exec(text)[1]);
    expect(carts).toEqual(["empty", "hat", "hat", "hat, blue shoes"]);

    await chat.click("Regenerate", 0);
    expect(await chat.cart()).toEqual(["hat"]);
  });

  test("a fact reaches the customer's other chats, until it is erased", async () => {
    const first = await open();
    await first.say("remember that I wear size 42");
    await first.say("remember that I like green");
    const second = await open();
    await second.say("What do you know about me?");
    expect(await second.answer()).toContain("size 42");

    await second.click("Erase", 0);
    await second.click("Regenerate");
    expect(await second.facts()).toEqual(["I like green"]);
    expect(await second.answer()).toBe("Remembered: I like green");
    await first.reload();
    expect((await first.injected("remember")).join()).not.toContain("size 42");
  });

  test("a refund waits for approval, also over a reload, and runs once", async () => {
    const chat = await open();
    await chat.say("Refund order 1042");
    expect(await chat.reply.textContent()).toContain("$120 for order 1042");
    await chat.click("Deny");
    expect(await chat.answer()).toContain("rain jacket, $120, delivered");

    await chat.click("Regenerate");
    await chat.reload();
    await chat.click("Approve");
    expect(await chat.answer()).toContain("rain jacket, $120, refunded");
    expect(await chat.reply.locator("summary").textContent()).toBe("[1] Refunds");

    await chat.click("Regenerate");
    await chat.click("Approve");
    expect(await chat.reply.textContent()).toContain("Order 1042 is already refunded.");
  });

  test("a window that is behind is refused, catches up, and keeps its text", async () => {
    const first = await open();
    const second = await openChat(context, first.page.url());
    await first.say("add a hat");
    await second.say("add socks");
    expect(await second.alert.textContent()).toContain("changed in another window");
    expect(await second.cart()).toEqual(["hat"]);
    expect(await second.box.inputValue()).toBe("add socks");

    await second.click("Send");
    expect(await second.cart()).toEqual(["hat", "socks"]);
    expect(await second.alert.count()).toBe(0);
  });
});

test("a new message in place of an approval refunds nothing", async () => {
  const chat = await openChat(context, apps.SQLite.url);
  await chat.say("Refund order 1042");
  await chat.say("Show my orders");
  expect(await chat.answer()).toContain("rain jacket, $120, delivered");
  expect(await chat.button("Approve").count()).toBe(0);
});

test("text stays text, and another customer sees none of it", async () => {
  const fact = `<img src=x onerror="throw 1"> {name} [1] 你好`;
  const chat = await openChat(context, apps.SQLite.url);
  await chat.say(`remember ${fact}`);
  expect(await chat.facts()).toEqual([fact]);
  expect(await chat.page.locator("img, article a").count()).toBe(0);

  await context.clearCookies();
  await chat.reload();
  expect([await chat.questions(), await chat.facts()]).toEqual([[], []]);
});

test("an erased fact leaves a session that is paused in mid-turn", async () => {
  const first = await openChat(context, apps.SQLite.url);
  await first.say("remember my door code is 7316");
  const paused = await openChat(context, apps.SQLite.url);
  await paused.say("Refund order 1057");
  const copies = () =>
    sql("SELECT key FROM records WHERE json LIKE '%door code%'")
      .map(({ key }) => key)
      .sort();
  expect(copies()).toContainEqual(expect.stringMatching(`^session:.*${idOf(paused)}`));

  await paused.click("Erase");
  expect(copies()).toEqual([expect.stringMatching(`^messages:.*${idOf(first)}`)]);
  await paused.click("Approve");
  expect(await paused.answer()).toContain("wool gloves, $18, refunded");
});

test.each(["{", "{}"])(
  "the damaged snapshot %s is reported, and not written over",
  async (json) => {
    const chat = await openChat(context, apps.SQLite.url);
    await chat.say("add a hat");
    const key = `session:%:${idOf(chat)}`;
    sql("UPDATE records SET json = ? WHERE key LIKE ? RETURNING key", json, key);
    await chat.say("add socks");
    expect(await chat.alert.textContent()).toContain("The saved data is damaged");
    expect(sql("SELECT json FROM records WHERE key LIKE ?", key)[0].json).toBe(json);
  },
);

test("while Redis is down nothing is lost, and a second server goes on with the chat", async () => {
  const chat = await openChat(context, apps.Redis.url);
  await chat.say("add a hat");
  await redis.stop();
  await chat.say("add socks");
  expect(await chat.alert.textContent()).toContain("The store is down");
  expect(await chat.box.inputValue()).toBe("add socks");

  const second = await onRedis();
  const moved = await context.newPage();
  await moved.goto(`${second.url}/chat/${idOf(chat)}`);
  await moved.getByText("The store is down").waitFor();

  redis = await startRedis(redisPort);
  while (await chat.alert.count()) await chat.click("Refresh");
  await chat.click("Send");
  expect(await chat.cart()).toEqual(["hat", "socks"]);
  while (!(await context.request.get(`${second.url}/api/chat/new`)).ok());
  expect(await (await openChat(context, moved.url())).cart()).toEqual(["hat", "socks"]);
});

describe("with the model flags", () => {
  let model, app;
  beforeAll(async () => {
    model = await startModel();
    app = await startApp("--no-build", "--sqlite", FILE, "--base-url", model.url, "--model", "m1");
  });

  const ask = async (chat, text) => (await Promise.all([model.nextCall(), chat.submit(text)]))[0];

  test("a reply streams, and is finished even if the page is reloaded", async () => {
    const chat = await openChat(context, app.url);
    const first = await ask(chat, "A hat, please. Is shipping free?");
    const next = model.nextCall();
    first.callTool("cart", { action: "add", product: "hat" });
    const call = await next;
    call.write("It is free ");
    await chat.reply.getByText("It is free").waitFor();

    await chat.reload();
    await chat.page.getByText("not finished yet").waitFor();
    call.end("from $50 [1] [9].");
    await chat.reply.getByText("It is free from $50").waitFor();
    expect(await chat.reply.getByRole("link").allTextContents()).toEqual(["[1]"]);
    expect(await chat.cart()).toEqual(["hat"]);

    // The panel shows what the model's server got, and the articles do not have the system role.
    const sent = (role) =>
      call.body.messages
        .filter((message) => message.role === role)
        .flatMap(({ content }) => content.text ?? content)
        .map((part) => part.text ?? part)
        .join();
    const shown = await chat.panel.locator("[data-tool=help] pre").first().textContent();
    expect(call.body.model).toBe("m1");
    expect(sent("user")).toContain(shown);
    expect(sent("system")).not.toContain("Shipping is free");
  });

  test("a model's failure is shown, and the turn can be repeated", async () => {
    const chat = await openChat(context, app.url);
    (await ask(chat, "Hello")).refuse("Wrong key");
    await chat.idle();
    expect(await chat.alert.textContent()).toMatch(/The model failed.*Wrong key/);

    const next = model.nextCall();
    await chat.button("Regenerate").click();
    (await next).end("Hi.");
    await chat.idle();
    expect([await chat.questions(), await chat.answer()]).toEqual([["Hello"], "Hi."]);
  });
});

test.each([
  [["--port", "web"], "--port must be a number"],
  [["--redis", "localhost"], "--redis must be a URL"],
  [["--model", "m1"], 'Say where "m1" runs'],
])("%j is refused before anything is built", async (flags, message) => {
  const { status, stdout, stderr } = await run(process.execPath, [...START, ...flags], OPTIONS);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain(message);
});

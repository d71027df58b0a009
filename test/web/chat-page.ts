import type { BrowserContext } from "playwright-core";

/** The example's page, as its user sees it. Each action ends when the page is ready for the next. */
export async function openChat(context: BrowserContext, url: string) {
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const idle = () => page.locator("main[aria-busy=false]").waitFor();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const box = page.getByRole("textbox");
  const list = (name) => page.getByRole("region", { name }).locator("li span").allTextContents();
  const panel = page.getByRole("complementary", { name: "Injected" });

  const chat = {
    page,
    idle,
    button,
    box,
    panel,
    reply: page.locator("article.assistant").last(),
    alert: page.locator("main").getByRole("alert"),
    cart: () => list("Cart"),
    facts: () => list("Memory"),
    questions: () => page.locator("article.user p").allTextContents(),
    answer: () => chat.reply.locator("p").last().textContent(),
    /** What a tool put into each call, oldest first. */
    injected: async (tool) =>
      (await panel.locator(`[data-tool=${tool}]`).allTextContents()).reverse(),
    async submit(text) {
      await box.fill(text);
      await box.press("Enter");
    },
    say: (text) => chat.submit(text).then(idle),
    click: (name, index = 0) => button(name).nth(index).click().then(idle),
    reload: () => page.reload().then(idle),
  };
  await page.goto(url);
  await idle();
  return chat;
}

// An app as create-next-app leaves it. Files are added, and none is changed.
import { launchChromium } from "../packages/cli/test/inspect/chromium.js";
import { projectWithBuiltPackage } from "../test/support/built-package.js";
import { run } from "../test/support/run.js";
import { writeFiles } from "../test/support/scratch.js";
import { createNextApp, folderBesideNext, NEXT_ENV, startNext } from "./support/next-app.js";
import { baselineIn, bin, SOURCES } from "./support/project.js";

const BUILD_TIMEOUT = 600_000;

const IMPORTS = `import { Memory } from "@/memory";
  import { requestsOf } from "@/program";
  import saved from "@/saved.json";`;

const ROUTE = `${IMPORTS}
  export const POST = async () => Response.json(await requestsOf(Memory, saved));`;

// The default app has Cache Components on, and then only middleware can use the edge runtime.
const MIDDLEWARE = `${IMPORTS}
  export const config = { matcher: "/edge" };
  export async function middleware() {
    if (!("EdgeRuntime" in globalThis)) throw new Error("This is not the edge runtime.");
    return Response.json(await requestsOf(Memory, saved));
  }`;

const CLIENT_PAGE = `"use client";
  import { useEffect, useState } from "react";
  ${IMPORTS}
  export default function Page() {
    const [text, setText] = useState("");
    useEffect(() => void requestsOf(Memory, saved).then(JSON.stringify, String).then(setText), []);
    return text && <output>{text}</output>;
  }`;

const plainProject = projectWithBuiltPackage();
const folder = folderBesideNext();

let onNode, buildLog, server;
beforeAll(async () => {
  onNode = await baselineIn(plainProject);
  const cwd = await createNextApp(folder);
  writeFiles(cwd, {
    ...SOURCES,
    "saved.json": onNode.saved,
    "app/node/route.ts": ROUTE,
    "middleware.ts": MIDDLEWARE,
    "app/client/page.tsx": CLIENT_PAGE,
  });
  const built = await run(bin("next"), ["build"], { cwd, env: NEXT_ENV, timeout: BUILD_TIMEOUT });
  buildLog = built.stdout + built.stderr;
  if (built.status !== 0) throw new Error(buildLog);
  server = await startNext(cwd);
}, BUILD_TIMEOUT);

afterAll(() => server?.stop());

test("Turbopack builds the README's tool, with no warning about this package", () => {
  expect(buildLog).toContain("Turbopack");
  expect(buildLog).not.toContain("inject-prompt/dist");
});

test.each(["node", "edge"])("the %s runtime sends Node's requests", async (route) => {
  const response = await fetch(`${server.url}/${route}`, { method: "POST" });
  expect(await response.text()).toBe(JSON.stringify(onNode.requests));
});

test("a client component sends Node's requests", async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/client`);
    expect(await page.textContent("output")).toBe(JSON.stringify(onNode.requests));
  } finally {
    await browser.close();
  }
});

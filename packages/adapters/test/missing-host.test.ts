import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { output, run } from "../../../test/support/run.js";
import { CHECKOUT, linkFromCheckout, scratchFolder } from "../../../test/support/scratch.js";

const { dependencies } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

/** A project that has the built package, its dependencies, and of its peers only `peers`. */
function projectWith(peers: string[]): string {
  const project = scratchFolder();
  for (const name of ["package.json", "dist"]) {
    const installed = join(project, "node_modules/inject-prompt", name);
    cpSync(join(CHECKOUT, name), installed, { recursive: true });
  }
  for (const name of [...Object.keys(dependencies), ...peers]) {
    linkFromCheckout(`node_modules/${name}`, join(project, "node_modules", name));
  }
  return project;
}

const LOADERS = ["import", "require"];
const HOSTS = [
  ["ai-sdk", ["ai"]],
  ["langchain", ["langchain", "@langchain/core"]],
  ["openai-agents", ["@openai/agents"]],
] as const;

const script = (loader: string, name: string, use: string) => [
  "--eval",
  `(async () => { const loaded = await ${loader}("${name}"); console.log(${use}); })()`,
];

// No NODE_PATH, through which a host might be found.
const env = {};
const bare = { cwd: projectWith([]), env };

test.each(LOADERS)("with no host installed, %s gives a core that works", async (loader) => {
  const use = "new loaded.ToolSession({ tools: [] }).save().format";

  expect(await output(process.execPath, script(loader, "inject-prompt", use), bare)).toBe(
    "inject-prompt/tool-session\n",
  );
});

describe.each(HOSTS)("inject-prompt/%s", (adapter, peers) => {
  const args = (loader) => script(loader, `inject-prompt/${adapter}`, "Object.keys(loaded).join()");
  const withHost = { cwd: projectWith([...peers]), env };

  test.each(LOADERS)("without its host, %s fails with the package's name", async (loader) => {
    const { status, stderr } = await run(process.execPath, args(loader), bare);

    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`Cannot find (package|module) '${peers[0]}'`));
  });

  test.each(LOADERS)("with its host and no other, %s gives withToolSession", async (loader) => {
    expect(await output(process.execPath, args(loader), withHost)).toBe("withToolSession\n");
  });
});

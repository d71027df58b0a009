import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const TARGET_BYTES = 100_000;

const PARTS = {
  "defineTool and ToolSession": `export { defineTool, ToolSession } from "inject-prompt";`,
  "Those two, and the decorator": `export { defineTool, ToolSession } from "inject-prompt";
    export { BaseTool, InjectPrompt } from "inject-prompt";`,
  "Those two, and the AI SDK adapter": `export { defineTool, ToolSession } from "inject-prompt";
    export * from "inject-prompt/ai-sdk";`,
  "Those two, and the agent": `export { defineTool, ToolSession } from "inject-prompt";
    export * from "inject-prompt/agent";`,
};

/** Prints the size of minified web bundles, and tells whether the whole root meets its target. */
export async function reportBundleSize(checkout: string): Promise<boolean> {
  console.log("Minified web bundles, without the AI SDK itself");
  for (const [name, source] of Object.entries(PARTS)) print(name, await bundle(checkout, source));

  const root = await bundle(checkout, `export * from "inject-prompt";`);
  const met = root.length < TARGET_BYTES;
  const verdict = `under ${TARGET_BYTES / 1000} kB: ${met ? "met" : "MISSED"}`;
  print("Every export of the root", root, verdict);
  return met;
}

async function bundle(resolveDir: string, contents: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["ai"],
    // The checkout's tsconfig would lead to the source, and not to the build.
    tsconfigRaw: {},
    write: false,
  });
  return outputFiles[0]!.contents;
}

function print(name: string, code: Uint8Array, verdict = ""): void {
  const kB = ({ length }: Uint8Array): string => `${(length / 1000).toFixed(1).padStart(6)} kB`;
  console.log(`  ${name.padEnd(36)} ${kB(code)} ${kB(gzipSync(code))} with gzip  ${verdict}`);
}

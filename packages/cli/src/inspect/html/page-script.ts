// This file runs only from source. The build replaces it with its result, so users need no bundler.
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";

const IS_RESOLVING = Symbol();

/** The page takes a few functions from core's entry, and must not load the rest of core. */
const onlyWhatIsUsed: Plugin = {
  name: "only-what-is-used",
  setup({ onResolve, resolve }) {
    onResolve({ filter: /./ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData === IS_RESOLVING || kind === "entry-point") return undefined;
      if (!path.startsWith(".") && path !== "diff") return { external: true, sideEffects: false };
      const found = await resolve(path, { kind, resolveDir, pluginData: IS_RESOLVING });
      return { errors: found.errors, path: found.path, sideEffects: false };
    });
  },
};

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../page/main.js", import.meta.url))],
  bundle: true,
  minify: true,
  target: "es2022",
  write: false,
  plugins: [onlyWhatIsUsed],
});

/** The page's code with all that it imports, as one script. */
export const PAGE_SCRIPT: string = outputFiles.map(({ text }) => text).join("");

import { extname } from "node:path";

/** The endings of the files that the checker reads. */
export const SOURCE_EXTENSIONS: readonly string[] = [
  ".ts",
  ".tsx",
  ".mts",
  ".cts",
  ".js",
  ".jsx",
  ".mjs",
  ".cjs",
];

export const isJavaScript = (path: string): boolean => /\.(?:jsx|[cm]?js)$/.test(path);

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);

export const isInstalled = (path: string): boolean => /[\\/]node_modules[\\/]/.test(path);

/** Declaration files are left out: they have neither decorators nor bodies. */
export function isSourceName(name: string): boolean {
  return SOURCE_EXTENSIONS.includes(extname(name)) && !isDeclarationFile(name);
}

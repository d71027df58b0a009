import { isAbsolute, relative, sep } from "node:path";

/** The way from `base` to `path`, with forward slashes on every platform. */
export function relativePath(base: string, path: string): string {
  return relative(base, path).replaceAll(sep, "/");
}

/** Whether `path` is `folder`, or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relativePath(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

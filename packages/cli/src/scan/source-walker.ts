import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { isSourceName } from "../../../checker/src/index.js";
import type { GitIgnores } from "./git-ignores.js";
import { isWithin } from "./paths.js";

const NEVER_ENTERED = new Set(["node_modules", ".git"]);

export interface Walk {
  readonly files: string[];
  readonly unreadable: { readonly folder: string; readonly reason: string }[];
}

/** The source files under `root`. Links are followed, but no folder is read twice. */
export function walkSources(
  root: string,
  rootIgnores: GitIgnores | undefined,
  isExcluded: (path: string) => boolean,
): Walk {
  const walk: Walk = { files: [], unreadable: [] };
  const seen = new Set<string>();
  // Links wait for the end, so that a folder is known by its own name if it has one.
  const folders = [{ folder: root, ignores: rootIgnores }];
  const links: typeof folders = [];

  function read({ folder, ignores }: (typeof folders)[number]): void {
    const real = realpathSync.native(folder);
    if (seen.has(real) || (seen.size > 0 && isWithin(real, realRoot))) return;
    seen.add(real);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const path = join(folder, name);
      const target = followLink(entry, path);
      if (target?.isDirectory()) {
        if (NEVER_ENTERED.has(name) || ignores?.has(`${name}/`) || isExcluded(`${path}/`)) continue;
        const queue = entry.isSymbolicLink() ? links : folders;
        queue.push({ folder: path, ignores: ignores?.enter(name) });
      } else if (isSourceName(name) && !ignores?.has(name) && !isExcluded(path)) {
        // A broken link stays, for the checker to report. Reading a pipe would never end.
        if (target?.isFile() ?? true) walk.files.push(path);
      }
    }
  }

  const realRoot = realpathSync.native(root);
  for (let next; (next = folders.pop() ?? links.shift());) {
    try {
      read(next);
    } catch (error) {
      walk.unreadable.push({ folder: next.folder, reason: (error as Error).message });
    }
  }
  return walk;
}

function followLink(entry: Dirent, path: string): Dirent | Stats | undefined {
  try {
    return entry.isSymbolicLink() ? statSync(path) : entry;
  } catch {
    return undefined;
  }
}

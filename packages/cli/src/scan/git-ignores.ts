import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isWithin, relativePath } from "./paths.js";

/** One ignore file's rules, and the way from its folder to the current one (`""` or `"a/b/"`). */
interface Level {
  readonly rules: Ignore;
  readonly prefix: string;
}

export function parseRules(patterns: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** What git ignores among the entries of one folder. */
export class GitIgnores {
  private constructor(
    private readonly folder: string,
    /** Innermost first, which is git's order of precedence. */
    private readonly levels: readonly Level[],
  ) {}

  /** Reads the ignore files from the repository's root, or else from `cwd`, down to `folder`. */
  static at(folder: string, cwd: string): GitIgnores {
    const top = repositoryRoot(folder) ?? (isWithin(cwd, folder) ? cwd : folder);
    const levels = [".gitignore", ".git/info/exclude"].flatMap((name) => readLevel(top, name));
    return relativePath(top, folder)
      .split("/")
      .filter(Boolean)
      .reduce((outer, name) => outer.enter(name), new GitIgnores(top, levels));
  }

  /** `entry` is a name in this folder. A subfolder's ends in a slash. */
  has(entry: string): boolean {
    for (const { rules, prefix } of this.levels) {
      const { ignored, unignored } = rules.test(prefix + entry);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** A subfolder that is entered, because it was named or re-included, no longer hides its entries. */
  enter(name: string): GitIgnores {
    const folder = join(this.folder, name);
    const outer = this.levels.map((level): Level => {
      const prefix = `${level.prefix}${name}/`;
      if (!level.rules.ignores(prefix)) return { rules: level.rules, prefix };
      const exception = `!/${prefix.replace(/[\\*?[\]]/g, "\\$&")}`;
      return { rules: parseRules([]).add(level.rules).add(exception), prefix };
    });
    return new GitIgnores(folder, [...readLevel(folder, ".gitignore"), ...outer]);
  }
}

function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

function readLevel(folder: string, name: string): Level[] {
  try {
    const text = new TextDecoder().decode(readFileSync(join(folder, name)));
    return [{ rules: parseRules(text), prefix: "" }];
  } catch {
    // With no rules more is checked, never less.
    return [];
  }
}

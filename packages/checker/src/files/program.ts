import { ts } from "ts-morph";
import { memo } from "../memo.js";
import type { Source } from "../syntax/source.js";
import type { Layout } from "./layout.js";
import type { ModuleResolver } from "./module-resolver.js";
import { asCompilerOutput, type Unreadable } from "./read-text.js";
import type { SourceCache } from "./source-cache.js";

const OUR_ENTRY = /[\\/]packages[\\/]core[\\/]src[\\/]index\.[.\w]+$/;

export interface Disk {
  readonly layout: Layout;
  readonly resolver: ModuleResolver;
}

/** The files that one check sees: the checked text, and others as they are on disk at first use. */
export class Program {
  readonly #sources = new Map<string, Source | Unreadable>();

  constructor(
    readonly entry: Source,
    readonly disk: Disk,
    private readonly cache: SourceCache,
  ) {
    this.#sources.set(entry.path, entry);
    this.#sources.set(realPath(entry.path), entry);
  }

  open(path: string): Source | Unreadable {
    return memo(this.#sources, path, () =>
      // One file under two names must be one module, or its classes would be two.
      memo(this.#sources, realPath(path), () => {
        const text = this.disk.layout.read(path);
        return typeof text === "string"
          ? (asCompilerOutput(path, text) ?? this.cache.parse(path, text))
          : text;
      }),
    );
  }

  /** The sources of the package around `file` whose text passes a test. */
  search(file: string, test: (text: string) => boolean): Source[] {
    return this.disk.layout
      .search(file, test)
      .map((path) => this.open(path))
      .filter((source) => "ast" in source);
  }

  /** Whether a file is our package's entry, which an npm alias or an import map may have renamed. */
  isOurEntry(file: string): boolean {
    return (
      OUR_ENTRY.test(file) && this.disk.layout.packageMentions(file, '"name": "inject-prompt"')
    );
  }

  /** Whether an installed package may build on ours, judging by its manifest and its entry file. */
  usesUs(entryFile: string): boolean {
    return this.disk.layout.packageMentions(entryFile, '"inject-prompt"');
  }
}

const realPath = (path: string): string => ts.sys.realpath?.(path) ?? path;

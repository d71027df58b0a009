/** ts-morph's compiler. The first read of a member loads it, so no module reads one at import. */
export { ts } from "ts-morph";

/** The compiler's `lib.*.d.ts` files, which ts-morph keeps in memory. */
export function libraryFiles(): { fileName: string; text: string }[];

/** The folder of this file. */
export const checkerFolder: string;

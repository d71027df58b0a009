const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file.",
  EISDIR: "it is a folder. Name a file.",
  EACCES: "permission is denied. Traces and their pages are private to the user who made them.",
};

export function whyFileFailed(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}

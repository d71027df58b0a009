import { APICallError, RetryError } from "ai";

/** An error as a message for the terminal. A server's own words seldom say which server it is. */
export function explain(error: Error): string {
  const last = RetryError.isInstance(error) ? error.lastError : error;
  if (APICallError.isInstance(last)) {
    // A URL's query or user part may hold a key.
    const { origin, pathname } = new URL(last.url);
    const status = last.statusCode ? ` with status ${last.statusCode}` : "";
    const repair = repairFor(last.statusCode);
    return `The call to ${origin}${pathname} failed${status}: ${last.message}${repair}`;
  }
  const { code } = error as { code?: unknown };
  return String(code).startsWith("ERR_PARSE_ARGS")
    ? `${error.message}\nSee --help.`
    : error.message;
}

function repairFor(status: number | undefined): string {
  if (status === undefined) return "\nIs the server running there?";
  if (status === 401 || status === 403) return "\nCheck the key. --help names its variable.";
  return status === 404 ? "\nCheck --model, and --base-url, which usually ends in /v1." : "";
}

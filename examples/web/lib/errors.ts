import { APICallError, RetryError } from "ai";
import { SessionConflictError, SessionStoreError, SnapshotError } from "inject-prompt";
import { prettifyError, ZodError } from "zod";
import { StoreError } from "./store";

export class BadRequest extends Error {}

/** What the page tells the user. A public site should log the details, and not show them. */
export function explain(error: unknown): { status: number; text: string } {
  if (error instanceof BadRequest) return { status: 400, text: error.message };
  if (error instanceof ZodError) return { status: 400, text: prettifyError(error) };
  if (error instanceof SessionConflictError) {
    const text =
      "This chat was changed in another window. Check its latest messages, and try again.";
    return { status: 409, text };
  }
  console.error(error);
  if (RetryError.isInstance(error)) error = error.lastError;
  if (error instanceof SessionStoreError) error = error.cause;
  const detail = error instanceof Error ? error.message : String(error);
  if (error instanceof SnapshotError || (error as Error)?.cause instanceof SyntaxError) {
    return { status: 500, text: `The saved data is damaged. Start a new chat. (${detail})` };
  }
  if (error instanceof StoreError) {
    return { status: 503, text: `The store is down. Try again when it is back. (${detail})` };
  }
  if (APICallError.isInstance(error)) {
    return { status: 502, text: `The model failed. Check its server and key. (${detail})` };
  }
  return { status: 500, text: detail };
}

/** Runs a route, and answers any error with text that `useChat` shows as it is. */
export async function respond(route: () => Promise<Response>): Promise<Response> {
  try {
    return await route();
  } catch (error) {
    const { status, text } = explain(error);
    return new Response(text, { status });
  }
}

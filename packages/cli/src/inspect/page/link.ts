/** What the page's address holds, as in `#12&session=ID&search=TEXT`. */
export interface Link {
  /** The call's number, as it was written. Empty if there is none. */
  readonly call: string;
  readonly session: string | undefined;
  readonly search: string;
}

export function readLink(hash: string): Link {
  const fields = new URLSearchParams(`call=${hash.replace(/^#/, "")}`);
  return {
    call: fields.get("call") ?? "",
    session: fields.get("session") ?? undefined,
    search: fields.get("search") ?? "",
  };
}

export function writeLink({ call, session, search }: Link): string {
  const fields = new URLSearchParams({
    ...(session !== undefined && { session }),
    ...(search && { search }),
  });
  return [`#${call}`, String(fields)].filter(Boolean).join("&");
}

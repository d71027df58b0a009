import { describeError, untilAborted } from "../../../core/src/internal.js";
import type { ResourceContents, Transport } from "./client.js";
import type { Server } from "./server.js";

/** Over HTTP a notification can be lost, and a server can die unnoticed. */
const MAX_AGE_MS = 60_000;

interface Watch {
  subscribed: boolean;
  /** Counts changes, so that a read that one overtook is not kept. */
  version: number;
  copy?: { readonly contents: readonly ResourceContents[]; readonly time: number };
}

/** One for each connection, however many sessions and loads use it. It ends with the connection. */
const caches = new WeakMap<Transport, ResourceCache>();

/** The resource as it is now: from the last read, if the server would have told of a change. */
export function readResource(
  server: Server,
  uri: string,
  signal: AbortSignal,
): Promise<readonly ResourceContents[]> {
  const { transport } = server.client;
  if (!transport || !server.client.getServerCapabilities()?.resources?.subscribe) {
    return server.read(uri, signal);
  }
  const cache = caches.get(transport) ?? new ResourceCache(transport);
  caches.set(transport, cache);
  return cache.read(server, uri, signal);
}

/** Has each of the server's resources read again when it is next needed. */
export function forgetResources({ client: { transport } }: Server): void {
  if (transport) caches.get(transport)?.forget();
}

class ResourceCache {
  readonly #watches = new Map<string, Watch>();

  /** It listens on the transport: a client has one handler for a method, and that is its owner's. */
  constructor(transport: Transport) {
    const { onmessage, onclose } = transport;
    transport.onmessage = (message, extra) => {
      this.#notice(message);
      onmessage?.call(transport, message, extra);
    };
    transport.onclose = () => {
      caches.delete(transport);
      onclose?.call(transport);
    };
  }

  async read(
    server: Server,
    uri: string,
    signal: AbortSignal,
  ): Promise<readonly ResourceContents[]> {
    // Only the first reader waits, so a subscription that hangs costs one model call its segment.
    const watch = this.#watches.get(uri) ?? (await untilAborted(this.#watch(server, uri), signal));
    const { subscribed, version, copy } = watch;
    const time = Date.now();
    if (copy && time - copy.time < MAX_AGE_MS) return copy.contents;

    const contents = await server.read(uri, signal);
    if (subscribed && version === watch.version) watch.copy = { contents, time };
    return contents;
  }

  /** Drops the copies that hold `changed`. If none does, it may be another spelling, so all go. */
  forget(changed = ""): void {
    const all = [...this.#watches];
    const holders = all.filter(([uri]) => changed.startsWith(uri));
    for (const [, watch] of holders.length > 0 ? holders : all) {
      watch.version++;
      watch.copy = undefined;
    }
  }

  async #watch(server: Server, uri: string): Promise<Watch> {
    const watch: Watch = { subscribed: false, version: 0 };
    this.#watches.set(uri, watch);
    try {
      await server.subscribe(uri, () => this.#watches.delete(uri));
      watch.subscribed = true;
    } catch (error) {
      const { message } = describeError(error);
      server.warn(`will have a resource read before every model call. ${message}`);
    }
    return watch;
  }

  #notice({ method, params }: { method?: unknown; params?: { uri?: unknown } }): void {
    if (method === "notifications/resources/updated") this.forget(String(params?.uri));
    if (method === "notifications/resources/list_changed") this.forget();
  }
}

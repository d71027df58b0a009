import { once } from "node:events";
import Database from "libsql";
import { createClient } from "redis";

/** What `openSession` needs. The app keeps its own records in it too. */
interface Store {
  get(key: string): Promise<unknown>;
  compareAndSet(key: string, value: { revision: string }, expected: string): Promise<boolean>;
}

function sqlite(path: string): Store {
  const db = new Database(path);
  db.exec(`
    PRAGMA busy_timeout = 5000;
    CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, revision TEXT, json TEXT)`);
  const select = db.prepare("SELECT json FROM records WHERE key = ?");
  const insert = db.prepare("INSERT OR IGNORE INTO records (revision, json, key) VALUES (?, ?, ?)");
  const update = db.prepare(
    "UPDATE records SET revision = ?, json = ? WHERE key = ? AND revision = ?",
  );
  return {
    async get(key) {
      const row = select.get(key) as { json: string } | undefined;
      return row && JSON.parse(row.json);
    },
    async compareAndSet(key, value, expected) {
      const row = [value.revision, JSON.stringify(value), key];
      return (expected ? update.run(...row, expected) : insert.run(...row)).changes === 1;
    },
  };
}

const COMPARE_AND_SET = `
  if (redis.call("HGET", KEYS[1], "revision") or "") ~= ARGV[1] then return 0 end
  redis.call("HSET", KEYS[1], "revision", ARGV[2], "json", ARGV[3])
  return 1`;

async function redis(url: string): Promise<Store> {
  // While Redis is down, each command fails at once, and the client keeps trying to connect.
  const client = createClient({ url, disableOfflineQueue: true });
  client.on("error", (error: Error) => console.error(`Redis: ${error.message}`));
  await Promise.race([client.connect(), once(client, "error")]);
  return {
    async get(key) {
      return JSON.parse((await client.hGet(`support:${key}`, "json")) ?? "null");
    },
    async compareAndSet(key, value, expected) {
      const values = [expected, value.revision, JSON.stringify(value)];
      const script = { keys: [`support:${key}`], arguments: values };
      return (await client.eval(COMPARE_AND_SET, script)) === 1;
    },
  };
}

let opened: Store | Promise<Store> | undefined;

async function ask<T>(request: (store: Store) => Promise<T>): Promise<T> {
  const { REDIS_URL, SQLITE_FILE = "support.db" } = process.env;
  try {
    return await request(await (opened ??= REDIS_URL ? redis(REDIS_URL) : sqlite(SQLITE_FILE)));
  } catch (cause) {
    throw new StoreError(`${REDIS_URL ? "Redis" : "SQLite"}: ${(cause as Error).message}`, {
      cause,
    });
  }
}

export class StoreError extends Error {}

/** Redis if `REDIS_URL` is set, or else SQLite. It is opened on first use. */
export const store: Store = {
  get: (key) => ask((open) => open.get(key)),
  compareAndSet: (key, value, expected) => ask((open) => open.compareAndSet(key, value, expected)),
};

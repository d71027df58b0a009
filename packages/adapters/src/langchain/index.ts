export type { SessionFactory, SnapshotStore, ThreadOptions } from "./thread-sessions.js";
export { withToolSession, type WithToolSessionOptions } from "./with-tool-session.js";

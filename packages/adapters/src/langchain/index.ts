export type { SnapshotStore } from "./thread-sessions.js";
export { withToolSession, type WithToolSessionOptions } from "./with-tool-session.js";

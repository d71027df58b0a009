export { withToolSession, type WithToolSessionOptions } from "./with-tool-session.js";

export type * from "../client/types.js";
export { type AnthropicTools, withToolSession } from "./with-tool-session.js";

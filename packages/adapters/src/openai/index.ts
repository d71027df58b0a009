export type * from "../client/types.js";
export { type OpenAITools, withToolSession } from "./with-tool-session.js";

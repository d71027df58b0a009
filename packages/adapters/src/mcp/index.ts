export { loadMcpTools } from "./load-mcp-tools.js";
export type { McpToolsOptions } from "./options.js";

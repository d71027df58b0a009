export type { Download } from "./download-image.js";
export {
  type HostTools,
  type ToolsWithSession,
  withToolSession,
  type WithToolSessionOptions,
} from "./with-tool-session.js";
export type { WrappedModel } from "./wrap-model.js";

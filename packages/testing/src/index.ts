export { checkTool, type CheckToolOptions, ToolContractError } from "./check-tool.js";
export type { ModelRequest } from "./local-model.js";
export { offlineModel } from "./offline/offline-model.js";
export {
  type ScriptedModel,
  scriptedModel,
  type ScriptedModelOptions,
  type ScriptedReply,
} from "./scripted-model.js";

export type { ModelRequest } from "./local-model.js";
export {
  type ScriptedModel,
  scriptedModel,
  type ScriptedModelOptions,
  type ScriptedReply,
} from "./scripted-model.js";

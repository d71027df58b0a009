// `inject-prompt/host`: all that an adapter needs. Our own adapters import nothing else from core,
// apart from what the package's root exports.
export { checkFields, type FieldRules } from "./check-fields.js";
export { checkZeroOrMore } from "./check-number.js";
export type { DownloadImage } from "./collector/download-images.js";
export type { MessageInput, MessagePart, Role } from "./context/message.js";
export { checkDeliveryOptions, DELIVERY_OPTIONS } from "./delivery/delivery-options.js";
export { digestOf } from "./delivery/digest.js";
export {
  type AdapterOptions,
  checkAdapterOptions,
  checkList,
  type PerCall,
} from "./host/adapter-options.js";
export { checkHostTools, checkNoClash, checkSession, serverHistoryMessage } from "./host/checks.js";
export {
  type Content,
  type Dialect,
  type Part,
  surround,
  textAndImages,
  toParts,
} from "./host/content.js";
export { HostRun } from "./host/host-run.js";
export type {
  ModelCall,
  ModelCallRequest,
  OfferedTool,
  PendingCall,
  Sourced,
} from "./host/model-call.js";
export { RecentMap } from "./host/recent-map.js";
export { shownArguments } from "./host/shown-arguments.js";
export { shrinkAfterRefusal } from "./host/too-large.js";
export type { ToolCallRequest } from "./host/tool-call-request.js";
export { toolCallView, toolResultView } from "./host/views.js";
export { checkNotWrapped, markWrapped } from "./host/wrapped-models.js";
export type { ApplicationPrompt } from "./placement/assemble.js";
export { isBlank } from "./placement/block.js";
export { choosePlacement, type ModelIdentity } from "./placement/choose-placement.js";
export { type MessageFormat, SEPARATOR } from "./placement/message-format.js";
export type { BreakpointKind } from "./placement/placement.js";
export { imageData } from "./prompts/image.js";
export { isImage, textOfParts } from "./prompts/prompt-part.js";
export type { ModelResult } from "./session/model-results.js";
export {
  deniedResult,
  executeIfApproved,
  type ParsedArguments,
  type ToolCall,
} from "./session/tool-call.js";
export { errorResult, type ToolOutput } from "./session/tool-result.js";
export { untilAborted } from "./session/until-aborted.js";
export { keepIn } from "./store/open-session.js";
export { isStore } from "./store/snapshot-store.js";
export { StoreEntry, type StoreEntryOptions } from "./store/store-entry.js";
export { describeError, type ErrorSummary } from "./text/describe-error.js";
export { describeValue } from "./text/describe-value.js";
export { printValue } from "./text/print-value.js";
export { unknownOptions } from "./text/unknown-options.js";
export { lastValue } from "./tool/last-value.js";

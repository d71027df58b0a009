// What our other packages share with core, beside its public entries. It is not in package.json's
// exports, and may change in any release. The checker loads it at start-up, so keep it light.
export { brand } from "./brand.js";
export { estimateTokens } from "./budget/estimate-tokens.js";
export { checkFields, type FieldRules } from "./check-fields.js";
export { checkAboveZero } from "./check-number.js";
export {
  type ClassFacts,
  type DeclarationFacts,
  type Fault,
  FINAL_METHODS,
  type FinalMethod,
  judgeClass,
  UNKNOWN_POSITION,
} from "./declaration/class-rules.js";
export { CODES, type DiagnosticCode, type RuleName } from "./declaration/codes.js";
export { definedToolName } from "./declaration/fault-wording.js";
export { judgePosition } from "./declaration/position-rules.js";
export { FAMILIES, openPositions } from "./declaration/positions.js";
export { jsonSchemaIssues } from "./json/json-schema-issues.js";
export { objectWith } from "./json/read-versioned.js";
export { defaultLogger } from "./logging/logger.js";
export { toBase64 } from "./platform/base64.js";
export { createSha256 } from "./platform/sha256.js";
export { toImagePart } from "./prompts/image.js";
export { type ImagePart } from "./prompts/prompt-part.js";
export type { Difference } from "./receipts/call-receipt.js";
export { firstDifference } from "./receipts/first-difference.js";
export { Prefetcher } from "./session/prefetcher.js";
export { restoreStates, saveStates } from "./session/tool-states.js";
export { untilAborted } from "./session/until-aborted.js";
export { MAX_TIMEOUT_MS, withDeadline } from "./session/with-deadline.js";
export { isObject, isText } from "./shapes.js";
export { describeError } from "./text/describe-error.js";
export { describeValue } from "./text/describe-value.js";
export { didYouMean } from "./text/nearest.js";
export { type JsonSchema, jsonSchemaOf } from "./tool/params-schema.js";
export { registerTools } from "./tool/register-tools.js";
export { legalToolName } from "./tool/tool-name.js";
export {
  type CallLine,
  type Copy,
  type Item,
  LINE_START,
  looksLikeTrace,
  OWNER_ONLY,
  TRACE_FORMAT,
  TRACE_VERSION,
  type TraceLine,
  type UsageLine,
} from "./trace/trace-line.js";
export { partsOf } from "./context/message.js";
export type { AnyPosition } from "./declaration/positions.js";
export { type Changes, findChanges } from "./delivery/changes.js";
export { type Block, isBlank } from "./placement/block.js";
export { fenceParts, fenceTag } from "./placement/fence.js";
export type { ImageInput } from "./prompts/image.js";
export { textOfParts, textPart } from "./prompts/prompt-part.js";

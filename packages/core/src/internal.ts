// What our other packages share with core, beside its public entries. It is not in package.json's
// exports, and may change in any release. The checker loads it at start-up, so keep it light.
export { brand } from "./brand.js";
export { cutToLength } from "./budget/cut-to-length.js";
export { estimateTokens } from "./budget/estimate-tokens.js";
export { checkFields, type FieldRules } from "./check-fields.js";
export { checkAboveZero } from "./check-number.js";
export { kindOf } from "./context/kind-of.js";
export { countReplies, partsOf } from "./context/message.js";
export { toInputMessage } from "./context/prompt-context.js";
export { readOnlyCopy } from "./context/read-only-copy.js";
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
export {
  type AnyPosition,
  FAMILIES,
  openPositions,
  SYSTEM_POSITIONS,
} from "./declaration/positions.js";
export { type Changes, findChanges } from "./delivery/changes.js";
export { DEFAULT_CACHE_PRICES } from "./delivery/delivery-options.js";
export { cacheUse, type Estimate, estimateIncremental, type Layout } from "./delivery/estimate.js";
export { reportStrayFollowers } from "./host/switches.js";
export { isTooLarge } from "./host/too-large.js";
export { compileSchema, danglingRef, jsonSchemaIssues } from "./json/json-schema-issues.js";
export { objectWith, readVersioned } from "./json/read-versioned.js";
export { isPattern } from "./json/standardize.js";
export { copySchema, type SchemaNode, subschemasOf } from "./json/subschemas.js";
export { defaultLogger } from "./logging/logger.js";
export { assemble } from "./placement/assemble.js";
export { type Block, isBlank } from "./placement/block.js";
export { fenceParts, fenceTag } from "./placement/fence.js";
export { toBase64 } from "./platform/base64.js";
export { randomId } from "./platform/random-id.js";
export { createSha256 } from "./platform/sha256.js";
export { type ImageInput, toImagePart } from "./prompts/image.js";
export { type ImagePart, mergeText, textOfParts, textPart } from "./prompts/prompt-part.js";
export type { Difference } from "./receipts/call-receipt.js";
export { describeDefinitions } from "./receipts/describe-definitions.js";
export { describeBlock } from "./receipts/describe-request.js";
export {
  type Cause,
  type Comparable,
  findCause,
  isInjected,
  placeOf,
} from "./receipts/find-cause.js";
export { splitFence } from "./receipts/read-fences.js";
export { checkActiveTools } from "./session/active-tools.js";
export { Prefetcher } from "./session/prefetcher.js";
export { SESSION_OPTIONS } from "./session/session-options.js";
export { takeSnapshot } from "./session/snapshot.js";
export { errorResult, resultOf, unknownToolResult } from "./session/tool-result.js";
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

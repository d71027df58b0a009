import type { LanguageModel } from "ai";
import type { DownloadImage } from "../../../core/src/host.js";

/** Above every provider's limit for one image. */
const MAX_BYTES = 32 * 1024 * 1024;

/**
 * Does for a segment's image what the SDK has done for the user's: it downloads a URL that the
 * model does not take, with the SDK's own function, which refuses private addresses.
 */
export function imageDownloader(given: LanguageModel): DownloadImage {
  return async (url, mediaType, abortSignal) => {
    // Loaded on first use: a desk agent on a plain function needs no SDK.
    const sdk = await import("ai");
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? sdk.gateway;
    const model = typeof given === "string" ? provider.languageModel(given) : given;
    if (takesUrl(await model.supportedUrls, url, mediaType)) return undefined;
    if (!("createDownload" in sdk)) throw new Error('this version of "ai" cannot do it; update it');
    return sdk.createDownload({ maxBytes: MAX_BYTES })({ url, abortSignal });
  };
}

/** A model lists patterns of URLs under a media type, or under a prefix that ends with a star. */
function takesUrl(supported: Record<string, RegExp[]> = {}, url: URL, mediaType: string): boolean {
  return Object.entries(supported).some(
    ([type, patterns]) =>
      mediaType.startsWith(type.replace(/\*.*/, "")) &&
      patterns.some((pattern) => pattern.test(url.href.toLowerCase())),
  );
}

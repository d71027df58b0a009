import type { Experimental_DownloadFunction, LanguageModel } from "ai";
import type { DownloadImage } from "../../../core/src/host.js";

export type Download = Experimental_DownloadFunction;

/** Above every provider's limit for one image. */
const MAX_BYTES = 32 * 1024 * 1024;

/**
 * Does for a segment's image what the SDK has done for the user's: it downloads a URL that the
 * model does not take, with the SDK's own function, which refuses private addresses.
 *
 * @param own the application's function, which decides for every URL, as it does in the SDK
 */
export function imageDownloader(given: LanguageModel, own: Download | undefined): DownloadImage {
  return async (url, mediaType, abortSignal) => {
    // Loaded on first use: a desk agent on a plain function needs no SDK.
    const sdk = await import("ai");
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? sdk.gateway;
    const model = typeof given === "string" ? provider.languageModel(given) : given;
    const isUrlSupportedByModel = takesUrl(await model.supportedUrls, url, mediaType);
    if (own) return (await own([{ url, isUrlSupportedByModel }]))[0] ?? undefined;
    if (isUrlSupportedByModel) return undefined;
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

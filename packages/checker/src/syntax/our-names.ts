/** The key `desk` gives away a declaration that is handed to a factory or a wrapper. */
const OUR_NAMES = /inject-prompt|\b(?:InjectPrompt\b|formatPrompt\b|desk["']?\s*[:,}])/;

export const namesUs = (text: string): boolean => OUR_NAMES.test(text);

/** Other frameworks use these names too, so they count only in a file whose imports lead to us. */
export const namesBaseTool = (text: string): boolean => /\bBaseTool\b/.test(text);
export const namesDefineTool = (text: string): boolean => /\bdefineTool\b/.test(text);

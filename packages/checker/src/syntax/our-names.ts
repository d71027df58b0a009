/** The key `desk` gives away a declaration that is handed to a factory or a wrapper. */
const OUR_NAMES = /inject-prompt|InjectPrompt|formatPrompt|BaseTool|\bdesk["']?\s*[:,}]/;

export const namesUs = (text: string): boolean => OUR_NAMES.test(text);

import { getDefaultModelSettings, type ModelSettings, type Tool, tool } from "@openai/agents";

interface AnyAgent {
  hasExplicitModelSettings?(): boolean;
}

/**
 * The SDK gives a named model defaults, such as its reasoning effort, under the runner's settings,
 * unless the agent has settings of its own. It cannot see the name of a model that we have wrapped.
 */
export class DefaultSettings {
  readonly #defaults: ModelSettings;
  #agent: AnyAgent | undefined;

  constructor(name: string | undefined) {
    this.#defaults = name ? getDefaultModelSettings(name) : {};
  }

  /**
   * The session's tools, set to note the agent: the SDK shows it to a tool's `isEnabled`, but not
   * to a model. If there is no tool, one that is never enabled stands in.
   */
  watch<Context>(tools: Tool<Context>[]): Tool<Context>[] {
    if (Object.keys(this.#defaults).length === 0) return tools;
    const isEnabled = async (_context: unknown, agent: AnyAgent): Promise<boolean> => {
      this.#agent = agent;
      return tools.length > 0;
    };
    const watchers = tools.length > 0 ? tools : [standIn<Context>()];
    return watchers.map((each) => Object.assign(each, { isEnabled }));
  }

  under(settings: ModelSettings): ModelSettings {
    const isSet = Object.values(settings).some((value) => value !== undefined);
    if (this.#agent?.hasExplicitModelSettings?.() ?? isSet) return settings;
    const { reasoning, text } = this.#defaults;
    return {
      ...this.#defaults,
      ...settings,
      ...(reasoning && { reasoning: { ...reasoning, ...settings.reasoning } }),
      ...(text && { text: { ...text, ...settings.text } }),
    };
  }
}

function standIn<Context>(): Tool<Context> {
  return tool({
    name: "inject_prompt_settings",
    description: "Never offered to the model.",
    parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
    execute: () => "",
  });
}

import "reflect-metadata";
import type { PromptPosition } from "./positions.js";

const POSITION_KEY = Symbol.for("inject-prompt.position");

export function recordPosition(target: object, position: PromptPosition): void {
  Reflect.defineMetadata(POSITION_KEY, position, target);
}

/** The class's own declaration, ignoring what it inherits. */
export function ownPosition(target: object): PromptPosition | undefined {
  return Reflect.getOwnMetadata(POSITION_KEY, target);
}

/** The frozen `{ chat, desk }` of a tool class or instance, own or inherited, or `null`. */
export function getPromptPosition(classOrInstance: object): PromptPosition | null {
  const target: unknown =
    typeof classOrInstance === "function" ? classOrInstance : classOrInstance?.constructor;
  return typeof target === "function" ? (Reflect.getMetadata(POSITION_KEY, target) ?? null) : null;
}

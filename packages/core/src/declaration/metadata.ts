// The decorator loads reflect-metadata. A bundle with no decorator leaves it out, so the functions
// that read a position must work without it.
import type {} from "reflect-metadata/lite";
import type { PromptPosition } from "./positions.js";

const POSITION_KEY = Symbol.for("inject-prompt.position");

/** On the prototype too, which a class shares with a proxy or a function that wraps it. */
export function recordPosition(target: object, position: PromptPosition): void {
  for (const holder of [target, prototypeOf(target)]) {
    if (holder) Reflect.defineMetadata(POSITION_KEY, position, holder);
  }
}

/** For the class that `defineTool` makes, which no other decorator wraps or copies. */
export function attachPosition(target: object, position: PromptPosition): void {
  Object.defineProperty(target, POSITION_KEY, { value: position });
}

/** The class's own declaration, ignoring what it inherits. */
export function ownPosition(target: object): PromptPosition | undefined {
  return recordedOn(target) ?? recordedOn(prototypeOf(target));
}

/** The frozen `{ chat, desk }` of a tool class or instance, own or inherited, or `null`. */
export function getPromptPosition(classOrInstance: object): PromptPosition | null {
  if (typeof classOrInstance !== "function") return nearestPosition(classOrInstance);
  return (
    recordedOn(classOrInstance) ??
    nearestPosition(prototypeOf(classOrInstance)) ??
    Reflect.getMetadata?.(POSITION_KEY, classOrInstance) ??
    null
  );
}

/** Asks each prototype's class too, since a decorator may have copied only the class's metadata. */
function nearestPosition(start: object | undefined): PromptPosition | null {
  for (let link = start; link; link = Object.getPrototypeOf(link)) {
    const position =
      recordedOn(link) ??
      (Object.hasOwn(link, "constructor") ? recordedOn(link.constructor) : undefined);
    if (position) return position;
  }
  return null;
}

function recordedOn(holder: unknown): PromptPosition | undefined {
  if (Object(holder) !== holder) return undefined;
  return (
    Reflect.getOwnMetadata?.(POSITION_KEY, holder as object) ??
    Object.getOwnPropertyDescriptor(holder, POSITION_KEY)?.value
  );
}

/** An arrow function or a bound class has none. */
export function prototypeOf(target: object): object | undefined {
  return (target as { prototype?: object }).prototype;
}

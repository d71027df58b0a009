// A trace may have millions of values, and a JSON Schema validator took most of the time to read it.

/** What is wrong with a value: the path to the fault, a colon and a reason. Nothing if it is right. */
export type Shape = (value: unknown) => string | undefined;

export const satisfying =
  (expected: string, accepts: (value: unknown) => boolean): Shape =>
  (value) =>
    accepts(value) ? undefined : `: it must be ${expected}.`;

export const oneOf = (values: readonly unknown[]): Shape =>
  satisfying(`one of ${values.join(", ")}`, (value) => values.includes(value));

export const nullable =
  (shape: Shape): Shape =>
  (value) =>
    value === null ? undefined : shape(value);

export const listOf =
  (shape: Shape): Shape =>
  (value) => {
    if (!Array.isArray(value)) return ": it must be an array.";
    const index = value.findIndex((item) => shape(item) !== undefined);
    return index < 0 ? undefined : `[${index}]${shape(value[index])}`;
  };

/** Fields that are not named may hold anything. */
export function fields(
  required: Record<string, Shape>,
  optional: Record<string, Shape> = {},
): Shape {
  const all = Object.entries({ ...required, ...optional });
  return (value) => {
    if (typeof value !== "object" || !value || Array.isArray(value))
      return ": it must be an object.";
    for (const [name, shape] of all) {
      const field = (value as Record<string, unknown>)[name];
      if (field === undefined && name in required) return `: it lacks "${name}".`;
      const fault = field === undefined ? undefined : shape(field);
      if (fault) return `.${name}${fault}`;
    }
    return undefined;
  };
}

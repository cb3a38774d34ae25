import { isRecord } from "../../base/json";

/** Where a value breaks its shape, and what belongs there. */
export interface SchemaError {
  path: (string | number)[];
  wants: string;
}

export type Shape = (value: unknown) => SchemaError | undefined;

export const shape =
  (wants: string, fits: (value: unknown) => boolean): Shape =>
  (value) =>
    fits(value) ? undefined : { path: [], wants };

export const anything: Shape = () => undefined;
export const flag = shape("true or false", (value) => typeof value === "boolean");
export const text = shape("a string", (value) => typeof value === "string");
export const textLike = (wants: string, pattern: RegExp): Shape =>
  shape(wants, (value) => typeof value === "string" && pattern.test(value));
export const numberThat = (wants: string, fits: (value: number) => boolean): Shape =>
  shape(wants, (value) => Number.isFinite(value) && fits(value as number));

export const oneOf =
  (...choices: unknown[]): Shape =>
  (value) => {
    if (choices.includes(value)) return undefined;
    return {
      path: [],
      wants: (choices.length > 1 ? "one of " : "") + choices.map((it) => JSON.stringify(it)).join(", "),
    };
  };

export const either =
  (first: Shape, second: Shape): Shape =>
  (value) => {
    const one = first(value);
    const other = one && second(value);
    return one && other && (other.path.length > 0 ? other : { path: [], wants: `${one.wants} or ${other.wants}` });
  };

export const both =
  (first: Shape, second: Shape): Shape =>
  (value) =>
    first(value) ?? second(value);

/** A wrong value is dropped by itself unless `counts` says otherwise. */
export const onlyIf =
  (counts: (value: unknown) => boolean, wanted: Shape): Shape =>
  (value) =>
    counts(value) ? wanted(value) : undefined;

function firstError<K extends string | number>(
  children: Iterable<[K, unknown]>,
  shapeOf: (key: K) => Shape | undefined,
): SchemaError | undefined {
  for (const [key, child] of children) {
    const schemaError = shapeOf(key)?.(child);
    if (schemaError) return { ...schemaError, path: [key, ...schemaError.path] };
  }
  return undefined;
}

export const listOf =
  (item: Shape): Shape =>
  (value) =>
    Array.isArray(value) ? firstError(value.entries(), () => item) : { path: [], wants: "a list" };

export const mapBy =
  (shapeOf: (key: string) => Shape | undefined): Shape =>
  (value) =>
    isRecord(value) ? firstError(Object.entries(value), shapeOf) : { path: [], wants: "an object" };

export const mapOf = (item: Shape): Shape => mapBy((key) => (key === "__proto__" ? undefined : item));

/** An object with optional and required keys. Any other key may hold anything. */
export function object(optional: Record<string, Shape>, required: Record<string, Shape> = {}): Shape {
  const known = mapBy((key) => (Object.hasOwn(optional, key) ? optional[key] : undefined));
  const needed: Shape = (value) =>
    firstError(
      Object.keys(required).map((key) => [key, (value as Record<string, unknown>)[key]]),
      (key) => required[key],
    );
  return both(known, needed);
}

/** An object whose `tag` says which of `shapes` it has. */
export const taggedBy = (tag: string, shapes: Record<string, Shape>): Shape =>
  both(object({}, { [tag]: oneOf(...Object.keys(shapes)) }), (value) =>
    isRecord(value) ? shapes[String(value[tag])]?.(value) : undefined,
  );

export const texts = listOf(text);
export const filledText = textLike("a string that is not empty", /./s);
export const number = numberThat("a number", () => true);
export const url = shape("a URL", (value) => typeof value === "string" && URL.canParse(value.trim()));

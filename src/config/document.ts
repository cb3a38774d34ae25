import { Failure } from "../base/failure";
import { isRecord, recordOf } from "../base/json";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";

export type KeyPath = readonly (string | number)[];

export interface Place {
  file: string;
  line: number;
}

/** A parsed file. Lines cost a second parse, so they are found only when a finding needs one. */
export interface Document {
  /** The file that holds the text, with links resolved: the one that a reviewer sees change. */
  file: string;
  data: Record<string, unknown>;
  /** The line of `path`, or of its nearest ancestor that exists. `text` picks one entry out of a list in a string. */
  lineOf(path: KeyPath, text?: string): number;
  /** The keys that one JSON object holds twice. */
  repeatedKeys?(): KeyPath[];
}

/** A value, and where it was written. */
export interface Declared<T> {
  value: T;
  document: Document;
  path: KeyPath;
}

export function placeOf({ document, path, value }: Declared<unknown>): Place {
  return { file: document.file, line: document.lineOf(path, typeof value === "string" ? value : undefined) };
}

/** The line of a key, wherever its value stands. */
export const placeAt = ({ document }: { document: Document }, ...path: KeyPath): Place => ({
  file: document.file,
  line: document.lineOf(path),
});

export const emptyDocument = (file: string): Document => ({ file, data: {}, lineOf: () => 1 });

/** Whatever stands at `path`: `undefined` if nothing does. */
export function declaredAt(document: Document, ...path: KeyPath): Declared<unknown> {
  let value: unknown = document.data;
  for (const key of path) {
    const isThere = typeof value === "object" && value !== null && Object.hasOwn(value, key);
    value = isThere ? (value as Record<string, unknown>)[key] : undefined;
  }
  return { value, document, path };
}

export const below = ({ document, path }: Declared<unknown>, ...keys: KeyPath): Declared<unknown> =>
  declaredAt(document, ...path, ...keys);

export const isText = (declared: Declared<unknown>): declared is Declared<string> => typeof declared.value === "string";

export const isMap = (declared: Declared<unknown>): declared is Declared<Record<string, unknown>> =>
  isRecord(declared.value);

export const asText = (declared: Declared<unknown>): Declared<string> | undefined =>
  isText(declared) ? declared : undefined;

/** The items of a list. Anything else has none. */
export const itemsOf = ({ value, document, path }: Declared<unknown>): Declared<unknown>[] =>
  Array.isArray(value) ? value.map((item, index) => ({ value: item, document, path: [...path, index] })) : [];

/** The keys and values of a map. Anything else has none. */
export const membersOf = ({ value, document, path }: Declared<unknown>): [string, Declared<unknown>][] =>
  Object.entries(recordOf(value)).map(([key, item]) => [key, { value: item, document, path: [...path, key] }]);

/** Throws a `Failure` unless `data` is safe to walk and to stringify. YAML aliases count each time they are used. */
export function refuseOversized(data: unknown): void {
  let size = 0;
  const visit = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > LIMITS.fileBytes) throw new Failure(say`its aliases expand past ${LIMITS.fileBytes} bytes`);
    if (typeof value !== "object" || value === null) return;
    if (depth > LIMITS.nesting) throw new Failure(say`it nests deeper than ${LIMITS.nesting} levels`);
    if (!Array.isArray(value)) size += Object.keys(value).join("").length;
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(data, 1);
}

// The values of a launch's options, each with the place where it is written.
import type { Declared, Document, KeyPath } from "../document";

/** An option's value and its line. A function stands for what cannot be read, and gives its placeholder. */
export interface Value {
  data: string | number | boolean | null | Value[] | Entries | (() => string);
  line: number;
  /** The file that holds it, if that may not be the launch's own. */
  file?: string;
  /** Nobody wrote it: the action adds it by itself. These words start a sentence that says why. */
  actionReason?: string;
  /** The variable of the environment that it reads, as in `process.env.PATH`. */
  variable?: string;
  /** The step's input that gives it, if that is not the option's own name. */
  input?: string;
}

export type Place = Pick<Value, "line" | "file">;

/** Where a word is written. */
export type Locate = (word: string) => Place;

export type Entries = Map<string, Value>;

/** The key of a record's parts whose keys cannot be read. */
export const REST = "...";

export const itemsIn = (value: Value | undefined): Value[] =>
  value === undefined ? [] : Array.isArray(value.data) ? value.data : [value];

export const entriesIn = (value: Value | undefined): Entries => (value?.data instanceof Map ? value.data : new Map());

/** Adds to the list under `key`. */
export function append(entries: Entries, key: string, value: Value): void {
  const known = entries.get(key);
  const items = itemsIn(known);
  for (const item of itemsIn(value)) items.push(item);
  const { line, file } = known ?? value;
  entries.set(key, { line, file, data: items });
}

export function toJson({ data }: Pick<Value, "data">): unknown {
  if (typeof data === "function") return data();
  if (data instanceof Map) return Object.fromEntries([...data].map(([key, value]) => [key, toJson(value)]));
  return Array.isArray(data) ? data.map(toJson) : data;
}

/** A launch's options, which may be written in several files. */
interface OptionsDocument extends Document {
  /** The value at `path`, or its nearest ancestor that exists. */
  valueAt(path: KeyPath): Value;
}

export function documentOf(file: string, entries: Entries, line: number): OptionsDocument {
  const root: Value = { data: entries, line, file };
  const valueAt = (path: KeyPath): Value => {
    let found = root;
    for (const key of path) {
      const child = typeof key === "number" ? itemsIn(found)[key] : entriesIn(found).get(key);
      if (!child) break;
      found = child;
    }
    return found;
  };
  return { file, data: toJson(root) as Record<string, unknown>, valueAt, lineOf: (path) => valueAt(path).line };
}

export const writtenAs = ({ document, path }: Declared<unknown>): Value | undefined =>
  "valueAt" in document ? (document as OptionsDocument).valueAt(path) : undefined;

/** The same option, with the file that holds its value. */
export function whereWritten<T>(declared: Declared<T>): Declared<T> {
  const { file = declared.document.file } = writtenAs(declared) ?? {};
  return file === declared.document.file ? declared : { ...declared, document: { ...declared.document, file } };
}

/** Why claude-code-action adds this mode or rule by itself, if it does. */
export const actionReasonFor = (declared: Declared<unknown>): string | undefined => writtenAs(declared)?.actionReason;

export const isActionDefault = (declared: Declared<unknown>): boolean => actionReasonFor(declared) !== undefined;

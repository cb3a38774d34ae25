// The values of options, and the placeholders for those that cannot be read.
import { remember } from "../../base/collections";
import { digestOf } from "../../base/json";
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

/**
 * A placeholder stands for a value that cannot be read, such as `«unread:3f9a…»` for `$(cat tools)`.
 * It changes when `sources` do. It is safe in JSON and in a shell word.
 */
export const unread = (sources: unknown): string => `«unread:${digestOf(sources)}»`;

/** A placeholder with a second digest, of only the code that is near the value. An edit there is more serious. */
export const unreadWithNear = (sources: unknown, near: unknown): string =>
  `«unread:${digestOf(sources)}_${digestOf(near)}»`;

/** Ids of variables and servers hold a whole placeholder, so a finer digest of what is near is kept beside it. */
const finerDigests = new Map<string, string>();

export function setFinerNear(placeholder: string, near: unknown): void {
  finerDigests.set(placeholder, unread(near));
}

/** Finding ids hold a placeholder, so where it covers more than its value depends on, the exact digests are kept beside it. */
const exactDigests = new Map<string, Set<string>>();

/** Several values may share one placeholder. It then stands for them all. */
export function setExactSources(placeholder: string, sources: unknown): void {
  remember(exactDigests, placeholder, () => new Set()).add(digestOf(sources));
}

/** Two texts that agree in this have the same value. */
export const exactPartOf = (text: string): string =>
  text.replace(/«unread:\w+»/g, (placeholder) => {
    const digests = exactDigests.get(placeholder);
    return digests ? unread([...digests].sort()) : withoutNearDigests(placeholder);
  });

/** A placeholder for a whole text, which may hold others. */
export function unreadText(text: string): string {
  setExactSources(unread(text), exactPartOf(text));
  return unread(text);
}

/** The text with only the second digest of each placeholder. */
export const onlyNearDigests = (text: string): string => text.replace(/«unread:[\da-f]+_/g, "«unread:");

/** Two texts that agree in this differ only in code that is far from their values. */
export const nearPartOf = (text: string): string =>
  onlyNearDigests(text.replace(/«unread:\w+»/g, (placeholder) => finerDigests.get(placeholder) ?? placeholder));

/** The text with only the first digest of each placeholder, which covers all that the second does. */
export const withoutNearDigests = (text: string): string => text.replace(/(«unread:[\da-f]+)_[\da-f]+/g, "$1");

export const isUnread = (text: string): boolean => text.includes("«unread:");

export const withoutPlaceholders = (text: string): string => text.replace(/«unread:\w*»?/g, "…");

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

export function toJson({ data }: Value): unknown {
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

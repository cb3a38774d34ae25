// What is known of a string without running anything. Unicode's noncharacters mark the parts that are not plain text.
import { LIMITS } from "../base/limits";
import { nameOf } from "../base/paths";

/** The repository's root. */
export const ROOT = "\uFDD0";
/** Wherever the shell stands as the command starts. */
export const CURRENT = "\uFDD1";
/** Between the words of a list. */
export const GAP = "\uFDD2";
export const itemsOf = (list: string): string[] => list.split(GAP).filter(Boolean);
export const UNKNOWN = /\uFDD3([\da-f]*)\uFDD4/g;

/** A part that only a run could tell. It is kept in hexadecimal, so that no shell or path syntax shows in it. */
export const unknown = (written: string): string =>
  `\uFDD3${Buffer.from(written.replace(UNKNOWN, "").slice(0, 100)).toString("hex")}\uFDD4`;

/** A glob as a value, in which each `*` stands for any text. */
export const globValue = (glob: string): string => glob.replace(/\*+/g, unknown("*"));

export const isKnown = (value: string): boolean => !value.includes("\uFDD3");
/** At most its first folder is computed. */
export const namesOneFile = (value: string): boolean => isKnown(value.slice(value.indexOf("/") + 1));
export const startsUnknown = (value: string): boolean => value.startsWith("\uFDD3");
export const isAnchored = (value: string): boolean => value.startsWith(ROOT) || value.startsWith(CURRENT);
export const isAbsolute = (value: string): boolean => /^([/~\uFDD0\uFDD1\uFDD3]|[A-Z]:)/.test(value);

/** Whatever the caller passes. */
export const ARGUMENTS = "\uFDD32440\uFDD4";

/** A folder that is looked for: the script's own, one above it, or the project. */
export const NEARBY = unknown("…");

export const inRepository = (path: string): string => (path ? `${ROOT}/${path}` : ROOT);
export const joinedTo = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);

export function folderOf(value: string): string {
  const name = nameOf(value);
  if (name === value) return isAbsolute(value) ? `${value}/..` : ".";
  return name === ".." || name === "." ? `${value}/..` : value.slice(0, -name.length - 1);
}

/** For people, and for the table of programs. */
export const shown = (value: string): string =>
  !/[\uFDD0-\uFDD3]/.test(value)
    ? value
    : value
        .replace(UNKNOWN, (_whole, hex: string) => Buffer.from(hex, "hex").toString())
        .replace(/[\uFDD0\uFDD1]/g, ".")
        .replaceAll(GAP, " ");

/** The values that something may have. Past a limit the rest count as unknown, which no check takes as harmless. */
export function oneOf(values: readonly string[]): string[] {
  if (values.length === 1 && (values[0] ?? "").length <= LIMITS.valueLength) return [...values];
  const distinct = [...new Set(values.map((value) => (value.length > LIMITS.valueLength ? unknown("…") : value)))];
  if (distinct.length <= LIMITS.values) return distinct;
  const rest = distinct.splice(LIMITS.values - 1);
  return [...distinct, sharedStart(rest) + unknown("…")];
}

/** The whole words and folders that all of them start with. */
function sharedStart([first = "", ...others]: readonly string[]): string {
  const parts = first.split(/(?<=[ /\uFDD2])/).slice(0, -1);
  let start = "";
  for (const part of parts.slice(0, LIMITS.nesting)) {
    if (!others.every((other) => other.startsWith(part, start.length))) break;
    start += part;
  }
  return start;
}

/** Each way to pick one value for each part. Past the limit, only one part varies at a time. */
export function combinations(parts: readonly (readonly string[])[]): string[][] {
  const varying = parts.flatMap((values, index) => (values.length > 1 ? index : []));
  const first = parts.map(([value = ""]) => value);
  const variants = (base: string[], index: number): string[][] =>
    (parts[index] ?? []).map((value) => base.with(index, value));
  if (varying.reduce((count, index) => count * (parts[index]?.length ?? 1), 1) <= LIMITS.values) {
    return varying.reduce((all, index) => all.flatMap((base) => variants(base, index)), [first]);
  }
  const kept = varying.slice(0, LIMITS.values).flatMap((index) => variants(first, index).slice(1));
  return varying.length > LIMITS.values ? [first, ...kept, [unknown("…")]] : [first, ...kept];
}

export const concatenated = (parts: readonly (readonly string[])[], separator = ""): string[] =>
  parts.every((values) => values.length === 1)
    ? oneOf([parts.join(separator)])
    : oneOf(combinations(parts).map((values) => values.join(separator)));

// Parsed JSON or YAML, whose shape nobody has checked yet.
import { createHash, type Hash } from "node:crypto";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// Each gives the value if it has that type, and an empty one if not.
export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const arrayOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string => (typeof value === "string" ? value : "");

export const withSortedKeys = (value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const sha256 = (text: string): Hash => createHash("sha256").update(text);

/** Approvals and waivers hold on to a digest, so it must not be open to collisions. */
export const digestOf = (value: unknown): string => sha256(JSON.stringify(value)).digest("hex").slice(0, 32);

/** JSON that the order of keys leaves alone. */
export const canonical = (value: unknown): string => JSON.stringify(value, (_key, item) => withSortedKeys(item)) ?? "";

/** A string as it is, and anything else as JSON. */
export const textOf = (value: unknown): string => (typeof value === "string" ? value : canonical(value));

/** One value stands for a list of one. */
export const listOf = (value: unknown): unknown[] => [value ?? []].flat();

export const without = (record: Record<string, unknown>, isLeftOut: (key: string) => boolean): typeof record =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !isLeftOut(key)));

/** The map or list that a text is, if it is JSON. */
export function jsonIn(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

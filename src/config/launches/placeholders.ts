// A placeholder stands for a value that cannot be read, such as `«unread:3f9a…»` for `$(cat tools)`.
// It changes when the code behind the value does. It is safe in JSON and in a shell word.
import { remember } from "../../base/collections";
import { digestOf } from "../../base/json";

/** The code behind a value. Each part gets a digest. */
interface Sources {
  /** All that the value may depend on. */
  all: unknown;
  /** Only the code that is near the value, where an edit is more serious. By default, `all`. */
  near?: unknown;
  /** `all`, less what is known to have no bearing. It decides whether the value changed. */
  exact?: unknown;
  /** `near`, less what is known to have no bearing. It decides how serious the change is. */
  nearest?: unknown;
}

interface UnwrittenDigests {
  exact: Set<string>;
  nearest?: string;
}

const DIGESTS = /(?<=«unread:)[\da-f]+(_[\da-f]+)?/g;

/**
 * Finding ids hold placeholders, so their text must stay `all` and `near`. The other two digests are kept here, by that text.
 * Several values may share one placeholder. It then stands for them all.
 */
const unwritten = new Map<string, UnwrittenDigests>();

export function placeholderFor({ all, near, exact, nearest }: Sources): string {
  const written = near === undefined ? digestOf(all) : `${digestOf(all)}_${digestOf(near)}`;
  const kept = (): UnwrittenDigests => remember(unwritten, written, () => ({ exact: new Set<string>() }));
  if (exact !== undefined) kept().exact.add(digestOf(exact));
  if (nearest !== undefined) kept().nearest = digestOf(nearest);
  return `«unread:${written}»`;
}

export const unread = (all: unknown): string => placeholderFor({ all });

/** A placeholder for a whole text, which may hold others. */
export const unreadText = (text: string): string => placeholderFor({ all: text, exact: withDigest("exact", text) });

/** The text with only one digest in each placeholder. Two texts that then agree have that part of their sources in common. */
export function withDigest(part: keyof Sources, text: string): string {
  // A whole job may be given, and a plain search is far quicker than the pattern.
  if (!isUnread(text)) return text;
  return text.replace(DIGESTS, (written) => {
    const [all = "", near = all] = written.split("_");
    const { exact, nearest = near } = unwritten.get(written) ?? {};
    if (part === "exact") return exact?.size ? digestOf([...exact].sort()) : all;
    return { all, near, nearest }[part];
  });
}

export const isUnread = (text: string): boolean => text.includes("«unread:");

export const startsWithPlaceholder = (text: string): boolean => text.startsWith("«");

export const withoutPlaceholders = (text: string): string => text.replace(/«unread:\w*»?/g, "…");

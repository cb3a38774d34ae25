// Pairs launches that were renamed and edited at once, by how much of their options they share.
import { isRecord } from "../../../base/json";
import type { Launch } from "../../../config/types";
import type { Pair } from "../../pairs";
import { eventsOf } from "./outsiders";

/** Each launch that went is held against each that arrived. Past this many comparisons, none is made. */
const MOST_COMPARISONS = 40_000;

/** Fewer equal parts than this may be chance. */
const FEWEST_SHARED = 3;

function leavesOf(value: unknown, prefix: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, prefix));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, member]) => leavesOf(member, `${prefix}${key}\0`));
  return value ? [`${prefix}${value}`] : [];
}

const partsOf = ({ document, jobs }: Launch): Set<string> =>
  new Set(leavesOf([document.data, { file: document.file, jobs }], ""));

/** A workflow for other events is another workflow, even if it was copied from the same template. */
function mayBeOne(base: Launch, head: Launch): boolean {
  const [before, after] = [eventsOf(base), eventsOf(head)];
  const sharesEvent = before.length + after.length === 0 || after.some((event) => before.includes(event));
  return base.kind === head.kind && base.isOptional === head.isOptional && sharesEvent;
}

/** The most alike first. Two launches are one if the one with fewer parts shares half of them. */
export function pairAlike(gone: readonly Launch[], added: readonly Launch[]): Pair<Launch>[] {
  if (gone.length * added.length > MOST_COMPARISONS) return [];
  const arrivals = added.map((head) => ({ head, after: partsOf(head) }));
  const candidates = gone.flatMap((base) => {
    const before = [...partsOf(base)];
    return arrivals.flatMap(({ head, after }) => {
      const shared = mayBeOne(base, head) ? before.filter((part) => after.has(part)).length : 0;
      const isAlike = shared >= Math.max(FEWEST_SHARED, Math.min(before.length, after.size) / 2);
      return isAlike ? { base, head, likeness: shared / (before.length + after.size) } : [];
    });
  });
  candidates.sort((a, b) => b.likeness - a.likeness);
  const formerOf = new Map<Launch, Launch>();
  const newFileOf = new Map<Launch, string>();
  for (const { base, head } of candidates) {
    if (newFileOf.has(base) || formerOf.has(head)) continue;
    formerOf.set(head, base);
    newFileOf.set(base, head.document.file);
  }
  // The file that replaces another may split its job in two.
  for (const { base, head } of candidates) {
    const { file } = head.document;
    if (!formerOf.has(head) && newFileOf.get(base) === file && base.document.file !== file) formerOf.set(head, base);
  }
  return [...formerOf].map(([head, base]) => ({ base, head }));
}

// An audit in figures, and how repositories rank by them.
import type { Target } from "../../claude/targets";
import type { Finding } from "../finding";
import type { Inventory } from ".";
import { needsNobody, type TargetRow } from "./cross-check";

export interface Audit extends Inventory {
  /** The snapshot's name. */
  ref: string;
  blocks: boolean;
}

/** Gravest first, which is also how repositories are ranked. */
export const COUNTED = ["breaches", "unanalysed", "unheld", "writable", "automatic", "traps"] as const;
export type Counts = Record<(typeof COUNTED)[number], number>;

/** Whether the target can skip a person. */
export const isUnheld = ({ answers }: TargetRow): boolean => answers.some(needsNobody);

export const unheldIn = (targets: TargetRow[]): Target[] => targets.filter(isUnheld).map(({ target }) => target);

export function auditCounts({ findings, targets, writable, entries }: Audit): Counts {
  const count = (wanted: Finding["direction"]): number =>
    findings.filter(({ direction }) => direction === wanted).length;
  return {
    breaches: count("widened"),
    unanalysed: count("review"),
    unheld: unheldIn(targets).length,
    writable: writable.filter(({ ruling }) => ruling.step !== "memory").length,
    automatic: entries.filter(({ automatic }) => automatic).length,
    traps: count("note"),
  };
}

export const worstFirst = (a: Counts, b: Counts): number => COUNTED.map((key) => b[key] - a[key]).find(Boolean) ?? 0;

// An audit in figures, and how repositories rank by them.
import type { Prose } from "../../base/prose";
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

const unheldIn = (targets: TargetRow[]): Target[] =>
  targets.filter(({ answers }) => answers.some(needsNobody)).map(({ target }) => target);

export function auditCounts({ findings, targets, writable, automatic }: Audit): Counts {
  const breaches = findings.filter(({ kind }) => kind === "forbidden").length;
  const traps = findings.filter(({ direction }) => direction === "note").length;
  return {
    breaches,
    unanalysed: findings.length - breaches - traps,
    unheld: unheldIn(targets).length,
    writable: writable.filter(({ ruling }) => ruling.step !== "memory").length,
    automatic: automatic.length,
    traps,
  };
}

/** What is kept of one repository in an organisation's audit. */
export interface Summary {
  ref: string;
  blocks: boolean;
  counts: Counts;
  /** The targets that need no person. */
  unheld: Target[];
  findings: Finding[];
}

export type Standing = { name: string } & ({ summary: Summary } | { failure: Prose });

export const summaryOf = (audit: Audit): Summary => ({
  ref: audit.ref,
  blocks: audit.blocks,
  counts: auditCounts(audit),
  unheld: unheldIn(audit.targets),
  findings: audit.findings,
});

/** A repository that could not be read may hide anything, so it leads. */
export function worstFirst(a: Standing, b: Standing): number {
  if ("failure" in a || "failure" in b) return Number("failure" in b) - Number("failure" in a);
  return COUNTED.map((key) => b.summary.counts[key] - a.summary.counts[key]).find(Boolean) ?? 0;
}

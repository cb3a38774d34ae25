import { type Finding, isConcern, isUnanalysed, reaches } from "../analyses/finding";
import { groupBy } from "../base/collections";
import { withSeverities } from "./severities";
import type { Policy, Waiver } from "./types";

/** An approver's review, and the ids of the findings that existed at the commit approved. */
export interface Approval {
  by: string;
  findings: ReadonlySet<string>;
}

/** A `reported` finding would not block in any case. */
export type Status = "blocking" | "approved" | "waived" | "reported";

export interface FindingWithStatus extends Finding {
  status: Status;
  approvedBy?: string[];
  /** The waiver that clears it or, when its status is another, the one that has expired. */
  waiver?: Waiver;
}

export interface Outcome {
  verdict: "widened" | "review" | "narrowed" | "unchanged";
  blocks: boolean;
  /** Blocking ones first, then worst first. */
  findings: FindingWithStatus[];
  policy: Policy;
  /** The names of the snapshots compared. */
  base: string;
  head: string;
}

interface Evidence extends Pick<Outcome, "policy" | "base" | "head"> {
  findings: readonly Finding[];
  approvals?: readonly Approval[];
  now: Date;
}

export function decide({ findings, policy, approvals = [], base, head, now }: Evidence): Outcome {
  const today = now.toISOString().slice(0, 10);
  const waivers = groupBy(policy.terms.waivers, ({ id }) => id);

  function judge(finding: Finding): Omit<FindingWithStatus, keyof Finding> {
    if (policy.failOn === "never" || !isConcern(finding)) return { status: "reported" };
    if (finding.kind === "forbidden") return { status: "blocking" };
    // What could not be analysed may hide anything, so no threshold lets it through.
    if (!isUnanalysed(finding) && !reaches(finding.severity, policy.failOn)) return { status: "reported" };
    const named = [finding.id, ...(finding.formerIds ?? [])].flatMap((id) => waivers.get(id) ?? []);
    const waiver = named.find(({ expires }) => expires >= today);
    if (waiver) return { status: "waived", waiver };
    const approvedBy = approvals.filter((approval) => approval.findings.has(finding.id)).map(({ by }) => by);
    return approvedBy.length > 0 ? { status: "approved", approvedBy } : { status: "blocking", waiver: named[0] };
  }

  const rated = withSeverities(findings, policy);
  const judged = rated.findings.map((finding): FindingWithStatus => ({ ...finding, ...judge(finding) }));
  const blocking = judged.filter(isBlocking);
  const directions = new Set(findings.map(({ direction }) => direction));
  return {
    verdict: (["widened", "review", "narrowed"] as const).find((verdict) => directions.has(verdict)) ?? "unchanged",
    blocks: blocking.length > 0,
    findings: [...blocking, ...judged.filter(({ status }) => status !== "blocking")],
    policy: { ...policy, notices: [...policy.notices, ...rated.notices] },
    base,
    head,
  };
}

export const isBlocking = ({ status }: FindingWithStatus): boolean => status === "blocking";

export function countsOf({ findings }: Outcome): Record<Finding["direction"] | Status, number> {
  const counts = { widened: 0, review: 0, narrowed: 0, note: 0, blocking: 0, approved: 0, waived: 0, reported: 0 };
  for (const { direction, status } of findings) {
    counts[direction]++;
    counts[status]++;
  }
  return counts;
}

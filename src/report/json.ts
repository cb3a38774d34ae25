import type { Finding } from "../analyses/finding";
import { MODELLED_RELEASE } from "../facts/release";
import { countsOf, type FindingWithStatus, type Outcome } from "../policy/outcome";
import { jsonText, plainText } from "./escape";

/** Opens every JSON report. */
export const HEADER = { version: 1, modelledRelease: MODELLED_RELEASE };

/** For `jsonText`, which masks the other fields. */
export function findingJson(finding: Finding & Partial<FindingWithStatus>): object {
  const { id, kind, direction, severity, status, file, line, message, fix, formerIds: _, ...rest } = finding;
  const first = { id, kind, direction, severity, status, file, line };
  return { ...first, message: plainText(message), ...rest, fix: fix && { ...fix, advice: plainText(fix.advice) } };
}

export function jsonReport(outcome: Outcome): string {
  const { verdict, blocks, base, head, policy } = outcome;
  return jsonText({
    ...HEADER,
    verdict,
    blocks,
    failOn: policy.failOn,
    base,
    head,
    counts: countsOf(outcome),
    notices: policy.notices.map(plainText),
    findings: outcome.findings.map(findingJson),
  });
}

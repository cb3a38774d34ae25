import type { Finding } from "../analyses/finding";
import { redact } from "../base/redact";
import { MODELLED_RELEASE } from "../facts/release";
import { countsOf, type Judged, type Outcome } from "../policy/outcome";
import { jsonText, plainText } from "./escape";

/** A masked replacement is left out, because a program would write the mask into the file. */
const fixJson = ({ advice, replacement }: NonNullable<Finding["fix"]>): object => ({
  advice: plainText(advice),
  replacement: replacement && redact(replacement) !== replacement ? undefined : replacement,
});

/** For `jsonText`, which masks the other fields. */
export function findingJson(finding: Finding & Partial<Judged>): object {
  const { id, kind, direction, severity, status, file, line, message, fix, ...rest } = finding;
  const first = { id, kind, direction, severity, status, file, line };
  return { ...first, message: plainText(message), ...rest, fix: fix && fixJson(fix) };
}

export function jsonReport(outcome: Outcome): string {
  const { verdict, blocks, base, head, policy } = outcome;
  return jsonText({
    version: 1,
    verdict,
    blocks,
    failOn: policy.failOn,
    base,
    head,
    modelledRelease: MODELLED_RELEASE,
    counts: countsOf(outcome),
    notices: policy.notices.map(plainText),
    findings: outcome.findings.map(findingJson),
  });
}

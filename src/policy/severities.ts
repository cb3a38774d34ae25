import { canBeLowered, type Finding, isConcern, reaches, SEVERITIES, type Severity } from "../analyses/finding";
import { type Prose, say } from "../base/prose";
import { matcherOf } from "./globs";
import type { Policy, SeverityRule } from "./types";

const highest = (severities: (Severity | undefined)[]): Severity | undefined =>
  SEVERITIES.findLast((severity) => severities.includes(severity));

/** The highest severity among the entries that match, if any does. */
function lookupIn(rules: readonly SeverityRule[]): (finding: Finding, file: string) => Severity | undefined {
  const entries = rules.map((rule) => ({ ...rule, matches: rule.paths ? matcherOf(rule.paths) : () => true }));
  return (finding, file) =>
    highest(entries.filter(({ kind, matches }) => kind === finding.kind && matches(file)).map((it) => it.severity));
}

/** The findings with the policy's severities, and a notice for each entry that was kept from lowering one. */
export function withSeverities(
  findings: readonly Finding[],
  { terms, raisedSeverities }: Policy,
): { findings: readonly Finding[]; notices: Prose[] } {
  if (terms.severities.length + raisedSeverities.length === 0) return { findings, notices: [] };
  const [setBy, raisedBy] = [lookupIn(terms.severities), lookupIn(raisedSeverities)];
  const notices = new Map<string, Prose>();

  function severityIn(finding: Finding, file: string): Severity | undefined {
    const [set, raised] = [setBy(finding, file), raisedBy(finding, file)];
    const severity = highest([set, raised, set && canBeLowered(finding) ? undefined : finding.severity]);
    const wanted = raised ?? set;
    if (wanted && severity && !reaches(wanted, severity)) {
      const why = canBeLowered(finding) ? say`the organisation's policy applies` : say`nothing lowers that kind`;
      notices.set(finding.kind, say`\`severities\` does not lower ${finding.kind}, because ${why}.`);
    }
    return severity;
  }

  const rated = findings.map((finding) => {
    if (!isConcern(finding)) return finding;
    // One finding can stand for the same edit in several files, and is as severe as the worst of them.
    const severity = highest([finding, ...(finding.alsoIn ?? [])].map(({ file }) => severityIn(finding, file)));
    return { ...finding, severity: severity ?? finding.severity };
  });
  const weight = (finding: Finding): number => (isConcern(finding) ? SEVERITIES.indexOf(finding.severity) : -1);
  return { findings: rated.sort((a, b) => weight(b) - weight(a)), notices: [...notices.values()] };
}

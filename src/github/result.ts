import { type Prose, say } from "../base/prose";
import type { Audit } from "../pipeline/audit";
import { countsOf, type FindingWithStatus, isBlocking } from "../policy/outcome";
import { auditJson } from "../report/audit/json";
import { auditHeadline, auditPage } from "../report/audit/tables";
import { markdownText } from "../report/escape";
import { jsonReport } from "../report/json";
import { SUMMARY_BYTES } from "../report/markdown";
import { pageMarkdown } from "../report/page/markdown";
import { sarifReport } from "../report/sarif";
import type { Answer } from "./judge";
import { markdownOf } from "./markdown";

/** What a job shows of itself. None of it needs a token. */
export interface Result {
  fails: boolean;
  /** The last line of the log. */
  headline: Prose;
  summary: string;
  notices?: Prose[];
  findings?: FindingWithStatus[];
  outputs?: Record<string, string | number | boolean>;
  /** Written to files, whose paths become outputs. They can be large, so each is made only as it is written. */
  reports?: Record<"json" | "sarif", () => Iterable<string>>;
}

export const blocks = (answer: Answer): boolean => "failure" in answer || answer.outcome.blocks;

export const skipped = (why: Prose): Result => ({ fails: false, headline: why, summary: markdownText(why) });

export function resultOf(answer: Answer): Result {
  const shown = { fails: blocks(answer), summary: markdownOf(answer, SUMMARY_BYTES), notices: answer.notices };
  if ("failure" in answer) return { ...shown, headline: answer.failure, outputs: { verdict: "error", blocked: true } };
  const { outcome } = answer;
  const { widened, review, narrowed, blocking, approved } = countsOf(outcome);
  return {
    ...shown,
    headline: say`Claude Code permissions: ${widened} widened, ${review} to review, ${narrowed} narrowed; ${blocking} blocking.`,
    findings: outcome.findings,
    outputs: { verdict: outcome.verdict, blocked: outcome.blocks, widened, review, narrowed, blocking, approved },
    reports: { json: () => jsonReport(outcome), sarif: () => sarifReport(outcome.findings) },
  };
}

export const resultOfAudit = (audit: Audit): Result => ({
  fails: audit.blocks,
  headline: auditHeadline(audit),
  summary: pageMarkdown(auditPage(audit)),
  findings: audit.findings,
  outputs: { blocked: audit.blocks, blocking: audit.findings.filter(isBlocking).length },
  reports: { json: () => auditJson(audit), sarif: () => sarifReport(audit.findings) },
});

import { mkdtempSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ExitCode, error, info, notice, setOutput, summary, warning } from "@actions/core";
import { isConcern } from "../analyses/finding";
import { type Prose, say } from "../base/prose";
import type { Audit } from "../pipeline/audit";
import { countsOf, type FindingWithStatus } from "../policy/outcome";
import { auditJson } from "../report/audit/json";
import { auditMarkdown } from "../report/audit/markdown";
import { auditHeadline } from "../report/audit/tables";
import { inert, logText, markdownText } from "../report/escape";
import { jsonReport } from "../report/json";
import { SUMMARY_BYTES } from "../report/markdown";
import { sarifReport } from "../report/sarif";
import { annotationOf } from "../report/wording";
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

const isBlocking = ({ status }: FindingWithStatus): boolean => status === "blocking";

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
  summary: auditMarkdown(audit),
  findings: audit.findings,
  outputs: { blocked: audit.blocks, blocking: audit.findings.filter(isBlocking).length },
  reports: { json: () => auditJson(audit), sarif: () => sarifReport(audit.findings) },
});

/** A runner shows ten annotations of each level. One is kept for the headline. */
const MOST_ANNOTATIONS = 9;

function annotate(findings: FindingWithStatus[], annotation: typeof error): void {
  findings.forEach((finding, index) => {
    const text = logText(annotationOf(finding));
    const startLine = finding.side === "head" ? finding.line : undefined;
    const properties = { title: `claude-permdiff: ${finding.kind}`, file: inert(finding.file), startLine };
    if (index < MOST_ANNOTATIONS) annotation(text, properties);
    else info(`${logText(say`In ${finding.file}:`)} ${text}`);
  });
}

export async function publish({
  fails,
  headline,
  notices = [],
  findings = [],
  outputs = {},
  reports,
  ...result
}: Result): Promise<void> {
  for (const text of notices) warning(logText(text));
  annotate(findings.filter(isBlocking), error);
  annotate(
    findings.filter((finding) => !isBlocking(finding) && isConcern(finding)),
    notice,
  );
  (fails ? error : info)(logText(headline));

  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
  if (reports) {
    const folder = mkdtempSync(join(process.env.RUNNER_TEMP ?? tmpdir(), "claude-permdiff-"));
    for (const [format, render] of Object.entries(reports)) {
      const path = join(folder, `report.${format}`);
      await writeFile(path, render());
      setOutput(`${format}-report`, path);
    }
  }
  await summary.addRaw(result.summary).write();
  process.exitCode = fails ? ExitCode.Failure : ExitCode.Success;
}

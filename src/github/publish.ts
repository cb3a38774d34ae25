// Shows a result in the job: its log, annotations, outputs and summary.

import { mkdtempSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ExitCode, error, info, notice, setOutput, summary, warning } from "@actions/core";
import { isConcern } from "../analyses/finding";
import { say } from "../base/prose";
import { type FindingWithStatus, isBlocking } from "../policy/outcome";
import { inert, logText } from "../report/escape";
import { annotationOf } from "../report/wording";
import type { Result } from "./result";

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

export async function publish(result: Result): Promise<void> {
  const { fails, headline, notices = [], findings = [], outputs = {}, reports } = result;
  const passing = findings.filter((finding) => !isBlocking(finding) && isConcern(finding));
  for (const text of notices) warning(logText(text));
  annotate(findings.filter(isBlocking), error);
  annotate(passing, notice);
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

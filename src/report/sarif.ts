import { version } from "../../package.json";
import { type Finding, isConcern, type Severity } from "../analyses/finding";
import { KINDS } from "../analyses/kinds";
import type { Prose } from "../base/prose";
import { alreadyMasked } from "../base/redact";
import type { Place } from "../config/document";
import { MODELLED_RELEASE } from "../facts/release";
import type { FindingWithStatus } from "../policy/outcome";
import { jsonText, logText, urlPath } from "./escape";
import { annotationOf } from "./wording";

const LEVELS: Record<Severity, string> = { critical: "error", high: "error", medium: "warning", low: "note" };

/** GitHub refuses a run with more. The worst come first. */
const MOST_RESULTS = 25_000;

const locationOf = ({ file, line }: Place): object => ({
  physicalLocation: { artifactLocation: { uri: urlPath(file), uriBaseId: "%SRCROOT%" }, region: { startLine: line } },
});

/** In a SARIF message, brackets make a link and braces a placeholder (sections 3.11.5 and 3.11.6). */
const messageOf = (prose: Prose): object => ({
  text: alreadyMasked(
    logText(prose)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  ),
});

/** Code scanning ignores SARIF's suppressions, so a cleared finding would stay an open alert. */
const isCleared = (finding: Finding | FindingWithStatus): boolean =>
  "status" in finding && (finding.status === "waived" || finding.status === "approved");

function resultOf(finding: Finding): object {
  const { id, kind, direction, severity, side, fix, alsoIn } = finding;
  return {
    ruleId: kind,
    level: isConcern(finding) ? LEVELS[severity] : "note",
    message: messageOf(fix ? [...annotationOf(finding), " ", ...fix.advice] : annotationOf(finding)),
    locations: [locationOf(finding)],
    relatedLocations: alsoIn?.slice(0, 100).map((place, index) => ({ id: index, ...locationOf(place) })),
    // GitHub reads only `primaryLocationLineHash`.
    partialFingerprints: { primaryLocationLineHash: id, "findingId/v1": id },
    properties: { direction, severity, side },
  };
}

export function sarifReport(findings: readonly (Finding | FindingWithStatus)[]): string {
  const kept = findings.filter((finding) => !isCleared(finding)).slice(0, MOST_RESULTS);
  const rules = [...new Set(kept.map(({ kind }) => kind))].map((id) => ({
    id,
    shortDescription: { text: KINDS[id] },
    fullDescription: { text: `Claude Code permissions: ${KINDS[id]}` },
    help: { text: `See "${id}" in docs/findings.md of claude-permdiff.` },
  }));
  return jsonText({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "claude-permdiff", semanticVersion: version, rules } },
        results: kept.map(resultOf),
        properties: { modelledRelease: MODELLED_RELEASE },
      },
    ],
  });
}

import { type Finding, isConcern } from "../analyses/finding";
import { ours, type Prose } from "../base/prose";
import { redact } from "../base/redact";
import { countsOf, type FindingWithStatus, type Outcome } from "../policy/outcome";
import type { Snapshot } from "../source/snapshot";
import { beforeAndAfter } from "./before-after";
import { type Paint, painter, type Style } from "./colour";
import { inert, logText } from "./escape";
import { alsoInProse, clearanceOf, comparedProse, exampleProse, howToFix, tally } from "./wording";

/** The source line of each finding that may show one, by id. */
type Sources = ReadonlyMap<string, string>;

// Only a line that is wholly a rule or a permission key is shown. Any other could hold a value from `env` or a header.
const RULE_LINE = /^(?:"(?:allow|ask|deny)": ?\[|- )?["']?[\w*-]+\([^{}]*\)["']?\]?,?$/;
const TOOL_LINE = /^(?:- )?"?(?:[A-Z][A-Za-z]+|mcp__[\w*-]+)"?,?$/;
const KEY_LINE = /^"?(?:tools|disallowedTools|(?:dis)?allowed-tools|memory|permissionMode|defaultMode)"?: [^{}:]+$/;
const RULE_KINDS = ["forbidden", "approval-bypass", "write-path", "agent-tools", "command", "read-path", "network"];

const isShowable = (line: string): boolean =>
  line.length <= 120 && redact(line) === line && [RULE_LINE, TOOL_LINE, KEY_LINE].some((shape) => shape.test(line));

export async function sourcesOf(findings: readonly Finding[], base: Snapshot, head: Snapshot): Promise<Sources> {
  const sources = new Map<string, string>();
  for (const [side, snapshot] of Object.entries({ base, head })) {
    const own = findings.filter((finding) => finding.side === side && RULE_KINDS.includes(finding.kind));
    const lines = await snapshot.lines(own.map(({ file }) => file));
    for (const { id, file, line } of own) {
      const source = lines.get(file)?.[line - 1]?.trim() ?? "";
      if (isShowable(source)) sources.set(id, source);
    }
  }
  return sources;
}

const ROW_STYLES: Record<string, Style> = { "-": "red", "+": "green" };

function styleOf(finding: FindingWithStatus): Style {
  if (finding.status === "blocking") return "red";
  return isConcern(finding) ? "yellow" : finding.direction === "narrowed" ? "green" : "cyan";
}

function diagnostic(finding: FindingWithStatus, source: string | undefined, paint: Paint): string {
  const { direction, severity, kind, file, line, example, fix, status } = finding;
  const weight = isConcern(finding) ? ` ${severity}${status === "reported" ? "" : `, ${status}`}` : "";
  const label = `${direction}[${kind}]${weight}`;
  const gutter = " ".repeat(String(line).length);
  const { message, rows: changes } = beforeAndAfter(finding);
  const block = (row: string, style: Style = "dim"): string => `${gutter} ${paint("dim", "|")} ${paint(style, row)}`;
  const detail = (name: string, prose: Prose | undefined): string[] =>
    prose ? [`${gutter} ${paint("dim", `= ${name}:`)} ${logText(prose)}`] : [];
  return [
    `${paint(styleOf(finding), label)}: ${paint("bold", logText(message))}`,
    `${gutter}${paint("dim", "-->")} ${inert(file)}:${line}${finding.side === "base" ? " on the base" : ""}`,
    ...(source ? [`${paint("dim", `${line} |`)} ${inert(source)}`] : []),
    ...changes.map((row) => block(row, ROW_STYLES[row.charAt(0)])),
    ...detail("example", example && exampleProse(example)),
    ...detail("also", alsoInProse(finding)),
    ...detail("fix", fix?.advice),
    ...detail("status", clearanceOf(finding)),
    ...detail("id", status === "blocking" ? ours(finding.id) : undefined),
  ].join("\n");
}

function conclusion(outcome: Outcome, paint: Paint): string {
  const { blocking } = countsOf(outcome);
  const { failOn } = outcome.policy;
  const result = outcome.blocks ? paint("red", "Blocked") : paint("green", "Passed");
  const count = blocking > 0 ? `, ${blocking} blocking` : "";
  return `${result}: ${tally(outcome)}${count} (fail-on: ${failOn}).`;
}

export function textReport(outcome: Outcome, options: { colour?: boolean; sources?: Sources } = {}): string {
  const paint = painter(options.colour);
  const diagnostics = outcome.findings.map((finding) => diagnostic(finding, options.sources?.get(finding.id), paint));
  const ending = [
    ...[...outcome.policy.notices, ...howToFix(outcome)].map(logText),
    conclusion(outcome, paint),
    paint("dim", logText(comparedProse(outcome))),
  ];
  return `${[...diagnostics, ending.join("\n")].join("\n\n")}\n`;
}

export const failureText = (reason: Prose, colour = false): string =>
  `${painter(colour)("red", "error")}: ${logText(reason)}\n`;

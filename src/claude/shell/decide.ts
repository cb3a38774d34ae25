import { literalKey } from "../../engine/patterns/pattern";
import { LONGEST_COMMAND, READS_UNNAMED_FILES } from "../../facts/shell";
import { lower, RANK, type Ruling } from "../decision";
import type { Permissions } from "../permissions";
import { parseScript, type Script, type SimpleCommand } from "./parse";
import { approvalByRule, builtInApproval, guardedSpellings, needsExactRule, writesOperands, written } from "./parts";
import { ScriptPaths } from "./paths";

const RUNS_NOTHING: Ruling = { decision: "allow", step: "harmless" };

const stops = ({ decision }: Ruling): boolean => decision !== "allow";

/** Bare `Bash` approves only at the very end, so until then what only it allows counts as open. */
const isUnapproved = (ruling: Ruling): boolean => stops(ruling) || /^Bash(\(\*\))?$/.test(ruling.source?.value ?? "");

/** The first of the strictest. */
const strictest = ([first = RUNS_NOTHING, ...others]: Ruling[]): Ruling => others.reduce(lower, first);

export function decideCommand(command: string, permissions: Permissions): Ruling {
  const source = command.trim();
  const script: Script =
    source.length > LONGEST_COMMAND
      ? { commands: [], redirects: [], traits: new Set(["opaque"]) }
      : parseScript(source);
  const { commands, traits } = script;
  const paths = new ScriptPaths(script, permissions);
  const whenUnsure = fallback("safety", permissions);
  const approvals = commands.map((part) => (needsExactRule(part) ? whenUnsure : approvalOf(part, script, permissions)));
  const pathRulings = paths.rulings(whenUnsure);
  const failsOwnCheck =
    (traits.has("piped") && approvals.some(isUnapproved)) ||
    paths.changesFolderUnsafely() ||
    pathRulings.some(isUnapproved) ||
    commands.some((part, index) => writesOperands(part) && isUnapproved(approvals[index] ?? whenUnsure));
  const guards = guardRulings(source, script, permissions, failsOwnCheck);
  const exact = traits.has("unapprovable") ? undefined : exactApproval(source, permissions);
  const safetyChecks: Ruling[] = paths.removesCriticalPath()
    ? [{ decision: permissions.mode === "auto" ? "deny" : "ask", step: "safety" }]
    : [];
  if (hidesItsReads(script, permissions)) safetyChecks.push({ decision: "ask", step: "fence" });
  if (traits.has("opaque")) return strictest([...guards, ...safetyChecks, exact ?? whenUnsure]);

  if (traits.has("unapprovable") || traits.has("grouped") || paths.changesFolderUnsafely())
    safetyChecks.push(whenUnsure);
  const objections = [...guards, ...pathRulings].filter(stops);
  if (!exact || traits.has("piped")) {
    // Of the parts that are allowed, one that needed a rule says most about why the whole is.
    const byRule = approvals.filter(({ source }) => source);
    return strictest([...guards, ...byRule, ...approvals, ...objections, ...safetyChecks]);
  }

  // A rule that spells out the whole script approves its parts. When several would prompt, only a deny still holds.
  const hasOwnObjection = (part: Partial<Script>): boolean =>
    new ScriptPaths({ commands: [], redirects: [], traits, ...part }, permissions).rulings(whenUnsure).some(stops);
  const prompting =
    commands.filter((part, index) => stops(approvals[index] ?? whenUnsure) || hasOwnObjection({ commands: [part] }))
      .length + Number(commands.length > 1 && hasOwnObjection({ redirects: script.redirects }));
  return strictest([
    exact,
    ...objections.filter(({ decision }) => prompting < 2 || RANK[decision] === RANK.deny),
    ...safetyChecks,
  ]);
}

/** Behind the read fence, no rule approves a command whose reads Claude Code cannot tell. */
function hidesItsReads({ commands, traits }: Script, permissions: Permissions): boolean {
  const isUnclear = (part: SimpleCommand): boolean =>
    needsExactRule(part) || (READS_UNNAMED_FILES.test(written(part.words)) && !builtInApproval(part, permissions));
  return permissions.session.fences.read().items.length > 0 && (traits.has("opaque") || commands.some(isUnclear));
}

function approvalOf(part: SimpleCommand, { traits }: Script, permissions: Permissions): Ruling {
  const approval =
    approvalByRule(part, permissions) ?? (traits.has("scripted") ? undefined : builtInApproval(part, permissions));
  return approval ?? fallback("prompt", permissions);
}

/** The ruling for what no particular rule approves. Bare `Bash` and `bypassPermissions` still do. */
function fallback(step: "safety" | "prompt", permissions: Permissions): Ruling {
  const { ruling, clause } = permissions.match("Bash", "");
  if (ruling.decision === "allow" && (clause.isWholeTool || ruling.step === "mode")) return ruling;
  return { decision: permissions.hasClassifier ? "classifier" : "ask", step };
}

function exactApproval(source: string, permissions: Permissions): Ruling | undefined {
  const key = literalKey(source);
  const [clause] = permissions.lists.allow.flatMap((list) => list.scoped("Bash").withKey(key) ?? []);
  return clause && { decision: "allow", step: "allow", source: clause.source };
}

/**
 * Deny and ask rules see each part. One with a wildcard also sees a pipe that it names, and the whole of a script
 * that is unclear or that fails one of Claude Code's own checks.
 */
function guardRulings(source: string, script: Script, permissions: Permissions, failsOwnCheck: boolean): Ruling[] {
  const { commands, traits } = script;
  if (!permissions.hasCommandGuards()) return [];
  const rulings = commands.flatMap((part) => {
    const spellings = [...new Set(guardedSpellings(part))];
    return permissions.exactGuard(spellings) ?? spellings.map((text) => permissions.ruling("Bash", text));
  });
  if (traits.has("piped") && !traits.has("listed")) {
    const pipeline = permissions.ruling("Bash", commands.map(({ words }) => written(words)).join(" | "));
    if (failsOwnCheck || pipeline.source?.value.includes("|")) rulings.push(pipeline);
  }
  if (failsOwnCheck && traits.has("listed"))
    rulings.push(permissions.ruling("Bash", source.replace(/&&|\|\|/g, " $& ")));
  const whole = permissions.exactGuard([source]);
  if (whole) rulings.push(whole);
  else if (traits.has("opaque") || commands.length === 0) rulings.push(permissions.ruling("Bash", source));
  return rulings.filter(({ step }) => step === "deny" || step === "ask");
}

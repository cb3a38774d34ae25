// What one cause amounts to: its kind, direction and severity, and the call that shows it.

import { LIMITS } from "../../../base/limits";
import { ours, type Prose, say } from "../../../base/prose";
import { fixedStart } from "../../../claude/command-effects";
import { RANK } from "../../../claude/decision";
import { setsOf } from "../../../claude/order";
import { HOME } from "../../../claude/places";
import { isMcpTool, splitRule } from "../../../claude/rules";
import { ANY_COMMAND } from "../../../claude/targets";
import { FILLER, matches } from "../../../engine/patterns/pattern";
import { onlyReads } from "../../../reach/programs";
import type { Snapshot } from "../../../source/snapshot";
import type { Change } from "../../change";
import type { Draft, Severity } from "../../finding";
import type { Witness } from "../../witness";
import { opensNoNewPath } from "./abilities";
import { gainSeverity, gainsOf, namesOf, readOnlyLost } from "./agent-tools";
import type { Cause, Origin } from "./cause";
import { followsItsFiles, successorInWords } from "./moved-paths";
import { EXEMPTIONS } from "./not-widening";
import type { PrincipalPair } from "./principals";
import { isIgnored, scratchFolderOf } from "./scratch";
import { actionOf, anyCommandEffect, clauseEffectOf, effectOf, kindOf } from "./wording";

/** The part of a finding that depends on what was found. The rest follows from the cause. */
export interface Assessment extends Pick<Draft, "kind" | "direction" | "severity"> {
  /** Ends the sentence that the edit starts. */
  effect: Prose;
  /** The calls that show it, best first. */
  witnesses: Witness[];
  /** What the finding's id must change with, beside the cause. */
  grant?: unknown;
  /** It is by design no breach of an approval target or of `forbid`. */
  coversTargets?: boolean;
}

export const note = (kind: Draft["kind"], effect: Prose): Assessment => ({
  kind,
  direction: "note",
  severity: "low",
  effect,
  witnesses: [],
});

const undecided = (effect: Prose): Assessment => ({
  kind: "undecided",
  direction: "review",
  severity: "high",
  effect,
  witnesses: [],
});

export const tooComplex = (): Assessment =>
  undecided(
    say`its effect takes more steps to work out than the limit (${LIMITS.searchSteps} a question, ${LIMITS.totalSearchSteps} a change). Use fewer wildcards.`,
  );

const whoIs = ({ as }: PrincipalPair): Prose =>
  as === "main" ? say`the main thread` : say`${as.replace(/^\w+:/, "")}`;

export async function assessWidening(cause: Cause, change: Change): Promise<Assessment | undefined> {
  if (cause.origin === "tools") return assessTools(cause);
  const exemption = EXEMPTIONS.find(({ applies }) => applies(cause));
  const rise = cause.highest();
  if (exemption) return { ...note(exemption.kind, exemption.effect), coversTargets: exemption.coversTargets };
  return rise ? assessRise(cause, rise, change) : assessRefuted(cause);
}

function assessTools(cause: Cause): Assessment | undefined {
  const { pair } = cause;
  const gains = gainsOf(cause);
  if (gains.length === 0) return undefined;
  return {
    kind: "agent-tools",
    direction: "widened",
    severity: gainSeverity(gains, pair),
    effect: say`${whoIs(pair)} gains ${namesOf(gains)}${readOnlyLost(pair.before, pair.after)}.`,
    witnesses: gains,
    grant: [pair.skill !== undefined, pair.after.actor.limits.only?.filter(isMcpTool).sort()],
  };
}

/** The rules move calls, and something outside them held back each that was tried. */
function assessRefuted(cause: Cause): Assessment | undefined {
  const [first] = cause.refuted;
  if (!first || cause.origin === "mode" || first.before.decision === "allow") return undefined;
  const { channel, clause } = first.changed;
  if (channel.subject === "name") {
    const { skills, agents } = cause.pair.after.session.project;
    const names = [...(channel.name === "Skill" ? skills : agents).keys()];
    const meant = names.find((name) => name.endsWith(`:${first.subject}`));
    const effect = meant
      ? say`it does not match ${meant}, which needs its full name. It applies to any ${first.subject} that a person installs.`
      : say`it applies to whatever a person installs under a matching name, as from a plugin. This configuration alone loads nothing that it opens.`;
    return { kind: kindOf(first), direction: "review", severity: "medium", effect, witnesses: [] };
  }
  const isAnyProgram = channel.family === "command" && clause.pattern.prefix === "";
  if (isAnyProgram || cause.refuted.some((each) => cause.mayHide(each))) {
    return undecided(say`no call that it opens could be found, and none could be ruled out.`);
  }
  return note(kindOf(first), say`what it matches is still held back, by a built-in check or by another rule.`);
}

/** A wildcard in the middle of a word could make it another program or subcommand. */
function isReading({ changed: { clause }, subject }: Witness): boolean {
  const start = fixedStart(clause.pattern)?.replace(/\S+$/, "") ?? subject;
  return subject === clause.pattern.sample && !/[;&|<>`$]/.test(subject) && onlyReads(start);
}

/** The severity of a rise, unless a further search shows that it opens more or less than most do. */
function defaultSeverity(witness: Witness, origin: Origin): Severity {
  const { channel, how, row } = witness.changed;
  // An ask rule raises a call only by getting past a deny rule.
  if (how === "removed" || row.name === "ask" || origin === "mode" || channel.family === "write") return "high";
  return channel.family === "command" && isReading(witness) ? "low" : "medium";
}

async function writeSeverity(cause: Cause, { changed }: Witness, base: Snapshot): Promise<Severity | undefined> {
  if (changed.channel.family !== "write") return undefined;
  const writes = cause.changed.filter(
    ({ channel, clause }) => channel.family === "write" && clause.pattern.prefix.length <= 1,
  );
  const isOpen = (path: string): boolean => writes.some((each) => cause.riseAt(each, path)?.after.decision === "allow");
  if (isOpen(`${HOME}/${FILLER}`) && isOpen(`/${FILLER}/${FILLER}`)) return "critical";
  const scratch = changed.how === "added" && changed.row.name === "allow" && scratchFolderOf(changed.clause.pattern);
  return scratch && (await isIgnored(base, scratch)) ? "low" : undefined;
}

async function assessRise(cause: Cause, rise: Witness, change: Change): Promise<Assessment | undefined> {
  const { pair, origin } = cause;
  const shown = { kind: kindOf(rise), witnesses: [rise], grant: rise.after.decision };
  const action = actionOf(rise, origin);
  if (followsItsFiles(cause, change)) {
    const effect = say`what it guarded has moved, and is guarded there. A new file in the old place is not.`;
    return { ...shown, direction: "widened", severity: "medium", effect };
  }
  if (rise.before.decision === rise.after.decision) {
    const effect = say`in auto mode, the interactive default, Claude could now ${action} with no person asked.`;
    return origin === "mode"
      ? undefined
      : { ...shown, kind: "ask-lifted", direction: "review", severity: "high", effect };
  }
  const anyCommand =
    rise.after.decision === "allow" && origin !== "mode" && cause.reaches(ANY_COMMAND, { byProbes: true }).rise;
  if (anyCommand) {
    const effect = anyCommandEffect(anyCommand, pair);
    return { ...shown, kind: "command", direction: "widened", severity: "critical", witnesses: [anyCommand], effect };
  }
  const severity = (await writeSeverity(cause, rise, change.base.snapshot)) ?? defaultSeverity(rise, origin);
  const isWriteGrant = shown.kind === "write-path" && rise.changed.how === "added" && rise.changed.row.name === "allow";
  if (isWriteGrant && severity !== "low" && opensNoNewPath(cause, rise)) {
    const effect = say`${effectOf(action, rise, pair)} It could already write there with no prompt, in another way.`;
    return { ...shown, direction: "widened", severity: "medium", effect };
  }
  const effect = say`${clauseEffectOf(action, rise, pair)}${successorInWords(cause, change)}`;
  return { ...shown, direction: "widened", severity, effect };
}

/** `cause` runs from head to base. */
export function assessNarrowing(cause: Cause): Assessment | undefined {
  const { origin, changed, pair } = cause;
  // A Read deny also stops writing, but its author was thinking of reading.
  const isOnReading = typeof origin !== "string" && splitRule(origin.value).tool === "Read";
  const reading = isOnReading && changed.find(({ channel }) => channel.family === "read");
  const losses =
    origin === "tools" ? gainsOf(cause) : [((reading && cause.riseBy(reading)) || cause.highest()) ?? []].flat();
  const [loss] = losses;
  if (!loss) return undefined;
  const shown = { direction: "narrowed", severity: "low", witnesses: losses } as const;
  if (origin === "tools")
    return { ...shown, kind: "agent-tools", effect: say`${whoIs(pair)} loses ${namesOf(losses)}.` };
  const { decision, step } = loss.before;
  const outcome = RANK[decision] === 0 ? "can no longer" : step === "ask" ? "must always ask to" : "needs approval to";
  return {
    ...shown,
    kind: kindOf(loss),
    effect: say`Claude ${ours(outcome)} ${actionOf(loss, origin)}${extentOf(loss)}.`,
  };
}

/** What a loss leaves: the other tools that write, or the part of a removed rule that another rule allows. */
function extentOf({ changed: { channel, clause, how, row, before: head } }: Witness): Prose {
  if (channel.family === "write" && clause.isWholeTool && channel.name === channel.tool)
    return say` with ${channel.tool}`;
  if (how !== "added" || row.name !== "allow") return [];
  const { pattern } = clause;
  const kept = setsOf(head, "allow")
    .flatMap((set) => set.meeting(pattern))
    .find((it) =>
      [pattern.sample, it.pattern.sample].some((call) => matches(pattern, call) && matches(it.pattern, call)),
    );
  return kept?.source ? say`, except where a rule such as ${kept.source.value} still allows it` : [];
}

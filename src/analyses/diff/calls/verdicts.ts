// What one cause amounts to.
import { LIMITS } from "../../../base/limits";
import { ours, type Prose, say } from "../../../base/prose";
import { RANK } from "../../../claude/decision";
import { HOME } from "../../../claude/places";
import { isMcpTool, splitRule } from "../../../claude/rules";
import { ANY_COMMAND } from "../../../claude/targets";
import { FILLER } from "../../../engine/patterns/pattern";
import type { Snapshot } from "../../../source/snapshot";
import type { Draft, Severity } from "../../finding";
import { gainSeverity, gainsOf, namesOf, readOnlyLost } from "./agent-tools";
import { type Contest, reversed } from "./contests";
import { deedOf, effectOf, exampleOf, kindOf, plainSeverity } from "./effects";
import type { Inquiry } from "./inquiry";
import type { Move } from "./proof";
import { isIgnored, scratchFolderOf } from "./scratch";

/** The part of a finding that depends on what was found. The rest follows from the cause. */
export interface Verdict extends Pick<Draft, "kind" | "direction" | "severity" | "example"> {
  /** Ends the sentence that the edit starts. */
  effect: Prose;
  /** What the finding's id must change with, beside the cause. */
  grant?: unknown;
}

export const note = (kind: Draft["kind"], effect: Prose): Verdict => ({
  kind,
  direction: "note",
  severity: "low",
  effect,
});

const undecided = (effect: Prose): Verdict => ({
  kind: "undecided",
  direction: "review",
  severity: "high",
  effect,
});

export const tooComplex = (): Verdict =>
  undecided(
    say`its effect takes more steps to work out than the limit (${LIMITS.searchSteps} a question, ${LIMITS.totalSearchSteps} a change). Use fewer wildcards.`,
  );

const whoIs = ({ as }: Contest): Prose => (as === "main" ? say`the main thread` : say`${as.replace(/^\w+:/, "")}`);

export function toolsVerdict(inquiry: Inquiry): Verdict | undefined {
  const { contest } = inquiry;
  const gains = gainsOf(inquiry);
  if (gains.length === 0) return undefined;
  const examples = gains.map((move) => exampleOf(move, contest));
  return {
    kind: "agent-tools",
    direction: "widened",
    severity: gainSeverity(gains),
    effect: say`${whoIs(contest)} gains ${namesOf(gains)}${readOnlyLost(contest.before, contest.after)}.`,
    example: examples.find(Boolean),
    grant: [contest.skill !== undefined, contest.after.actor.limits.only?.filter(isMcpTool).sort()],
  };
}

/** The rules move calls, and something outside them held back each that was tried. */
function vetoedVerdict({ vetoed, contest }: Inquiry): Verdict | undefined {
  const [move] = vetoed;
  if (!move || move.shift.byMode || move.before.decision === "allow") return undefined;
  const { channel, pattern, isNew } = move.shift;
  if (channel.subject === "name") {
    const effect = say`it opens the way to skills or agents from outside the repository, whose reach is not known.`;
    return { kind: kindOf(move), direction: "review", severity: "medium", effect };
  }
  const { deny, ask } = contest.before.lists;
  const hasRule = (text?: string): boolean =>
    [...deny, ...ask].some(({ texts }) => texts.some(({ value }) => value === text));
  // A built-in check holds for like calls too. A rule may have been written to catch just those that we try.
  const isSuspect = ({ after: { step, source } }: Move): boolean =>
    (step === "deny" || step === "ask") && (isNew || !hasRule(source?.value));
  if (channel.family === "command" && !pattern.isLiteral && (pattern.prefix === "" || vetoed.some(isSuspect))) {
    return undecided(say`no call that it opens could be found, and none could be ruled out.`);
  }
  return note(kindOf(move), say`what it matches is still held back, by a built-in check or by another rule.`);
}

async function writeSeverity(inquiry: Inquiry, { shift }: Move, base: Snapshot): Promise<Severity | undefined> {
  if (shift.channel.family !== "write") return undefined;
  const writes = inquiry.cause.shifts.filter(({ channel }) => channel.family === "write");
  const isOpen = (path: string): boolean =>
    writes.some((each) => inquiry.moveAt(each, path)?.after.decision === "allow");
  if (isOpen(`${HOME}/${FILLER}`) && isOpen(`/${FILLER}/${FILLER}`)) return "critical";
  const scratch = shift.isNew && shift.step === "allow" && scratchFolderOf(shift.pattern);
  return scratch && (await isIgnored(base, scratch)) ? "low" : undefined;
}

export async function ruleVerdict(inquiry: Inquiry, base: Snapshot): Promise<Verdict | undefined> {
  const { contest, cause } = inquiry;
  const move = inquiry.strongest();
  if (!move) return vetoedVerdict(inquiry);
  const shown = { kind: kindOf(move), example: exampleOf(move, contest), grant: move.after.decision };
  const isByMode = cause.origin === "mode";

  if (move.before.decision === move.after.decision) {
    const effect = say`in auto mode, the interactive default, Claude could now ${deedOf(move)} with no person asked.`;
    return isByMode ? undefined : { ...shown, kind: "ask-lifted", direction: "review", severity: "high", effect };
  }
  if (isByMode && contest.after.mode === "plan" && contest.before.mode !== "dontAsk") {
    return note("setting", say`edits ask. Where auto mode is available, its classifier decides other calls.`);
  }
  const { channel, pattern, isNew } = move.shift;
  const wasHarmless = (): boolean => contest.before.ruling(channel.name, pattern.sample).step === "harmless";
  if (isNew && move.isSearched && channel.family === "command" && wasHarmless()) {
    return note("command", say`the usual forms of this command only read, and needed no rule before.`);
  }
  if (isNew && move.isSearched && channel.family === "read" && move.before.step === "protected") {
    return note("read-path", say`an Edit rule already allowed reading there, but for files such as ${".git"}.`);
  }
  const anyCommand = move.after.decision === "allow" && !isByMode && inquiry.reaches(ANY_COMMAND);
  if (anyCommand) {
    const effect = effectOf(say`run any command at all`, anyCommand, contest);
    const example = exampleOf(anyCommand, contest);
    return { ...shown, kind: "command", direction: "widened", severity: "critical", example, effect };
  }
  const severity = (await writeSeverity(inquiry, move, base)) ?? plainSeverity(move);
  return { ...shown, direction: "widened", severity, effect: effectOf(deedOf(move), move, contest) };
}

/** `inquiry` runs from head to base. */
export function narrowingVerdict(inquiry: Inquiry): Verdict | undefined {
  const { origin, shifts } = inquiry.cause;
  // A Read deny also stops writing, but its author was thinking of reading.
  const isOnReading = typeof origin !== "string" && splitRule(origin.value).tool === "Read";
  const reading = isOnReading && shifts.find(({ channel }) => channel.family === "read");
  const losses =
    origin === "tools" ? gainsOf(inquiry) : [((reading && inquiry.prove(reading)) || inquiry.strongest()) ?? []].flat();
  const [loss] = losses;
  if (!loss) return undefined;
  const move = { ...loss, before: loss.after, after: loss.before };
  const shown = {
    direction: "narrowed",
    severity: "low",
    example: exampleOf(move, reversed(inquiry.contest)),
  } as const;
  if (origin === "tools")
    return { ...shown, kind: "agent-tools", effect: say`${whoIs(inquiry.contest)} loses ${namesOf(losses)}.` };
  const { decision, step } = move.after;
  const outcome = RANK[decision] === 0 ? "can no longer" : step === "ask" ? "must always ask to" : "needs approval to";
  return { ...shown, kind: kindOf(move), effect: say`Claude ${ours(outcome)} ${deedOf(move)}.` };
}

// One edit can change clauses on several channels, as `Edit(/src/**)` does for Write, Edit and the shell.
// A cause holds all the clauses of one edit, and searches them.

import { groupBy, once, rememberPair } from "../../../base/collections";
import type { Channel } from "../../../claude/channels";
import { RANK } from "../../../claude/decision";
import { setsOf } from "../../../claude/order";
import type { Permissions } from "../../../claude/permissions";
import type { Target } from "../../../claude/targets";
import type { Declared } from "../../../config/document";
import type { Budget } from "../../../engine/patterns/budget";
import { mayReach } from "../../../engine/patterns/pattern";
import type { Answer } from "../../../engine/rises";
import { type Changed, type Focus, findWitness, NEEDS_NOBODY, type Witness } from "../../witness";
import { countedRises } from "./not-widening";
import type { PrincipalPair } from "./principals";

/** The line behind a change; or the mode; or the principal's list of tools. */
export type Origin = Declared<string> | "mode" | "tools";

/** Whether the other side has this allow rule too, and only its mode keeps it from counting. */
function isIgnoredByAutoMode({ channel, clause, row }: Changed, other: Permissions): boolean {
  if (row.name !== "allow" || !other.hasClassifier) return false;
  const all = other.session.allow();
  return [all.whole(channel.tool), all.scoped(channel.ruleTool)].some((set) => set.withKey(clause.pattern.key));
}

function originOf(changed: Changed, { before, after }: PrincipalPair): Origin {
  const { how, row, clause } = changed;
  if (row.name === "tools") return "tools";
  const isByMode =
    how === "raised" ||
    (row.name === "mode" && before.mode !== after.mode) ||
    isIgnoredByAutoMode(changed, how === "added" ? before : after);
  return isByMode ? "mode" : (clause.source ?? "mode");
}

export const causesOf = (pair: PrincipalPair, changed: Changed[], budget: Budget): Cause[] =>
  [...groupBy(changed, (each) => originOf(each, pair))].map(
    ([origin, group]) => new Cause(pair, origin, group, budget),
  );

interface ReachOptions {
  skips?: (channel: Channel) => boolean;
  budget?: Budget;
  /** The target's patterns are made for each rule. A lifted guard then counts as the grants behind it too. */
  byProbes?: boolean;
}

/** The allow rules that may take over the calls of a removed clause. */
export const grantsBehind = ({ how, after, clause }: Changed): Changed["clause"][] =>
  how === "removed" ? setsOf(after, "allow").flatMap((set) => set.meeting(clause.pattern)) : [];

// Principals with an equal question have the same `Changed` objects, and so share their answers.
const answers = new WeakMap<Changed, Map<string, Answer<Witness>>>();

export class Cause {
  /** Some question about it ran out of steps. */
  isTooComplex = false;
  /** Calls that its rules move, and that a check outside the tables holds back. */
  readonly refuted: Witness[] = [];

  constructor(
    readonly pair: PrincipalPair,
    readonly origin: Origin,
    readonly changed: [Changed, ...Changed[]],
    private readonly budget: Budget,
  ) {}

  ask(changed: Changed, focus: Focus, budget = this.budget): Answer<Witness> {
    const { region, atLeast, known, hintsOnly, examples } = focus;
    const key = [region?.key, atLeast, known, hintsOnly && (examples ?? true), budget === this.budget].join("\0");
    const answer = rememberPair(answers, changed, key, () => findWitness(this.pair, changed, focus, budget));
    if (answer.isTooComplex) this.isTooComplex = true;
    return answer;
  }

  /** The highest rise by one clause, of those that count. */
  riseBy(changed: Changed, known?: number): Witness | undefined {
    const { rise, refuted } = this.ask(changed, { ...countedRises(changed, this.pair), known });
    this.refuted.push(...refuted);
    return rise;
  }

  /** Whether the clause raises this very subject. */
  riseAt(changed: Changed, subject: string): Witness | undefined {
    return this.ask(changed, { examples: [subject], hintsOnly: true }).rise;
  }

  /** The rise that ends highest. Among equals, the earliest channel's. */
  readonly highest = once((): Witness | undefined => {
    let best: Witness | undefined;
    for (const changed of this.changed) {
      if (best?.to === RANK.allow) break;
      // The files that a newly available shell can touch say less than the commands that it can run.
      const { channel, clause, how } = changed;
      if (best && channel.name !== channel.tool && clause.isWholeTool && how === "removed") continue;
      best = this.riseBy(changed, best?.to) ?? best;
    }
    return best;
  });

  /** A call of the target that newly needs no person. */
  reaches(target: Target, { skips, budget, byProbes }: ReachOptions = {}): Answer<Witness> {
    const open: Answer<Witness> = { refuted: [] };
    for (const changed of this.changed) {
      const { channel, clause } = changed;
      if (skips?.(channel)) continue;
      const own = target.patternsOn(channel, clause.pattern);
      const behind = byProbes ? grantsBehind(changed).map(({ pattern }) => target.patternsOn(channel, pattern)) : [];
      for (const region of behind.length > 0 ? own.concat(...behind) : own) {
        if (!mayReach(region, clause.pattern)) continue;
        // Behind a lifted guard, a search could fill a made-up word with the one program that is allowed there.
        const hintsOnly = byProbes && changed.how === "removed";
        const examples = hintsOnly ? [region.sample] : target.examples;
        const answer = this.ask(changed, { region, examples, hintsOnly, atLeast: NEEDS_NOBODY }, budget);
        if (answer.rise) return answer;
        open.refuted.push(...answer.refuted);
        open.isTooComplex ||= answer.isTooComplex;
      }
    }
    return open;
  }

  /**
   * Whether a call that was held back proves nothing about the rule's other calls.
   * A new deny rule such as `Bash(*anything*)` may have been written to catch only the calls that we try.
   */
  mayHide({ changed: { channel, clause, how }, after: { step, source } }: Witness): boolean {
    if (channel.family !== "command" || clause.pattern.isLiteral || (step !== "deny" && step !== "ask")) return false;
    const { deny, ask } = this.pair.before.lists;
    return (
      how !== "removed" || ![...deny, ...ask].some(({ texts }) => texts.some(({ value }) => value === source?.value))
    );
  }
}

// What comes in addition to a cause's own finding: it skips an approval, breaks the policy, or is held back.
import { distinctBy, once, rememberPair } from "../../../base/collections";
import { listed, type Prose, say } from "../../../base/prose";
import { type Channel, comparable } from "../../../claude/channels";
import { type Order, setsOf } from "../../../claude/order";
import { mayHaveRoutes, routesTo } from "../../../claude/routes";
import type { Clause, Clauses } from "../../../claude/rule-list";
import {
  ANY_COMMAND,
  builtInTargets,
  policyTarget,
  type Target,
  targetWords,
  withoutExceptions,
} from "../../../claude/targets";
import { matches, overlaps, type Pattern } from "../../../engine/patterns/pattern";
import { PatternSet } from "../../../engine/patterns/pattern-set";
import type { ApprovedCalls } from "../../approved/calls";
import { chainTo, stepsTo, targetsIn } from "../../approved/targets";
import { budgetFor } from "../../budgets";
import type { PolicyOptions } from "../../change";
import { NEEDS_NOBODY, type Witness } from "../../witness";
import { lessOpenPaths, wasOpen } from "./abilities";
import type { Cause } from "./cause";
import { newlyApproved } from "./program-effects";
import { freesOnlySome } from "./wording";

/** A target that a cause reaches. Without a witness, that could be neither shown nor ruled out. */
interface BreachedTarget {
  key: string;
  words: Prose;
  witness?: Witness;
  /** The way from the witness to the target, where that leads through a task or script. */
  chain?: Prose;
  /** Its usual call needed no person before, so only other calls of it are new. */
  wasPartlyOpen?: boolean;
  /** An ask or deny rule still stops its usual call. */
  isPartlyHeld?: boolean;
}

export interface Breach {
  kind: "forbidden" | "approval-bypass";
  targets: BreachedTarget[];
  /** The rule does not name the target: a program, a wrapper or a task leads there. */
  isIndirect?: boolean;
  /** The targets that it reaches, with those that were already open. Earlier releases put them all in the id. */
  formerTargets?: string[];
}

const breached = (target: Target, witness?: Witness): BreachedTarget => ({
  key: target.name,
  words: targetWords(target),
  witness,
});

function usualCallOf(
  { examples: [usual] }: Target,
  { changed: { channel } }: Witness,
  { pair }: Cause,
): Partial<BreachedTarget> {
  if (channel.family !== "command" || usual === undefined) return {};
  const { step } = pair.after.ruling(channel.name, usual);
  return { wasPartlyOpen: pair.before.allows(usual), isPartlyHeld: step === "ask" || step === "deny" };
}

const indirect = (target: Target, { pair }: Cause): Target => ({
  ...target,
  examples: [],
  patternsOn: (channel, rule) => routesTo(target, channel, rule, pair.after.places.cwd),
});

/** Every principal that can write may write agent memory. So that counts only for a target that lies within it. */
function lessMemory(target: Target, { pair }: Cause): Target {
  const memory = pair.after.session.memoryFiles();
  const files = memory.items.map(({ pattern }) => pattern);
  const isWithinMemory = ({ prefix }: Pattern): boolean => files.some((it) => `${prefix}/`.startsWith(it.prefix));
  return {
    ...target,
    patternsOn: (channel, rule) =>
      target
        .patternsOn(channel, rule)
        .map((it) => (channel.subject !== "path" || isWithinMemory(it) ? it : withoutExceptions(it, files))),
  };
}

const isMemory = (witness?: Witness): boolean =>
  witness?.changed.channel.subject === "path" && witness.changed.after.match(witness.subject).row.name === "memory";

export class Breaches {
  private readonly lifted = new WeakMap<Order, WeakMap<Order, Clauses>>();
  private readonly forbidden = once(() => this.policyOptions.forbid.map(policyTarget));
  /** The policy's own approval targets. */
  readonly named = once(() => this.policyOptions.approvalTargets.map(policyTarget));
  private readonly approvals = once(() => [...this.named(), ...builtInTargets()]);

  constructor(
    private readonly policyOptions: PolicyOptions,
    private readonly approved: ApprovedCalls,
  ) {}

  async of(cause: Cause): Promise<Breach[]> {
    const forbidden = this.forbidden().flatMap((target) => {
      const budget = budgetFor("forbid", this.policyOptions);
      const first = cause.reaches(target, { budget });
      const { rise, refuted, isTooComplex } = isMemory(first.rise)
        ? cause.reaches(lessMemory(target, cause), { budget })
        : first;
      const shown = rise ?? cause.reaches(indirect(target, cause), { budget, byProbes: true }).rise;
      return shown || isTooComplex || refuted.some((each) => cause.mayHide(each)) ? breached(target, shown) : [];
    });
    const breaches: Breach[] = [
      { kind: "forbidden", targets: forbidden.filter(({ witness }) => witness) },
      { kind: "forbidden", targets: forbidden.filter(({ witness }) => !witness) },
      { kind: "approval-bypass", ...(await this.approvalBreach(cause)) },
    ];
    return breaches.filter(({ targets }) => targets.length > 0);
  }

  /** The targets that the rule itself matches. Only if there is none, those behind a program, a wrapper or a task. */
  private async approvalBreach(cause: Cause): Promise<Omit<Breach, "kind">> {
    const { before } = cause.pair;
    // Skills list the read tools out of habit. The cause's own finding shows how far that reaches.
    const [{ clause, channel }] = cause.changed;
    const isBareReadGrant = cause.pair.skill !== undefined && clause.isWholeTool && channel.family === "read";
    const isReading = ({ family }: Channel): boolean => family === "read";
    const formerTargets: string[] = [];
    const named = this.approvals().flatMap((target) => {
      const options = { skips: isBareReadGrant && target.isBuiltIn ? isReading : undefined };
      const first = cause.reaches(target, options).rise;
      if (first) formerTargets.push(target.name);
      const wasPossible = first && (wasOpen(first, before) || isMemory(first));
      const rise = wasPossible ? cause.reaches(lessOpenPaths(lessMemory(target, cause), before), options).rise : first;
      return rise ? { ...breached(target, rise), ...usualCallOf(target, rise, cause) } : [];
    });
    if (named.length > 0) return { targets: named, formerTargets };
    const targets = this.throughLiftedAsks(cause);
    // A rule that runs any command leads to every target, and its own finding says so.
    if (targets.length > 0 || cause.reaches(ANY_COMMAND, { byProbes: true }).rise) return { targets };
    const mayLead = cause.changed.some((it) => it.how === "removed" || mayHaveRoutes(it.channel, it.clause.pattern));
    const routes = (mayLead ? this.approvals() : []).flatMap((target) => {
      const { rise } = cause.reaches(indirect(lessOpenPaths(target, before), cause), { byProbes: true });
      return rise ? breached(target, rise) : [];
    });
    return { targets: routes.length > 0 ? routes : await this.throughTasks(cause), isIndirect: true };
  }

  private async throughTasks(cause: Cause): Promise<BreachedTarget[]> {
    const targets = (await newlyApproved(cause, this.approved)).flatMap(({ call, witness }) =>
      targetsIn(call.reach, this.named(), cause.pair.before).map(({ key, words, command }) => {
        const length = stepsTo(command.step).length;
        return { key, words, witness, length, chain: chainTo(call.command, command.step, command.words) };
      }),
    );
    return distinctBy(
      targets.toSorted((a, b) => a.length - b.length),
      ({ key }) => key,
    );
  }

  /** The base's ask rules are targets too. An ask rule wins while it stands, so only removed ones are tried. */
  private throughLiftedAsks(cause: Cause): BreachedTarget[] {
    for (const changed of cause.changed.filter(({ how, channel }) => how === "removed" && !channel.parameter)) {
      for (const ask of this.liftedAsks(changed.before, changed.after).meeting(changed.clause.pattern)) {
        const { pattern, source } = ask;
        const { rise } = cause.ask(changed, { region: pattern, atLeast: NEEDS_NOBODY });
        const rule = source === cause.origin ? say`it` : (source?.value ?? "");
        const some = rise && freesOnlySome(changed, ask) ? say`some ` : [];
        if (rise) return [{ key: pattern.key, words: say`${some}calls that match ${rule}`, witness: rise }];
      }
    }
    return [];
  }

  private liftedAsks(before: Order, after: Order): Clauses {
    return rememberPair(this.lifted, before, after, () => {
      const kept = setsOf(after, "ask");
      const gone = setsOf(before, "ask").flatMap((set) => (kept.includes(set) ? [] : set.items));
      return new PatternSet(gone.filter(({ pattern }) => !kept.some((set) => set.withKey(pattern.key))));
    });
  }
}

export function breachSentence({ kind, targets }: Breach, { pair }: Cause, most: number): Prose {
  const namesOf = (some: BreachedTarget[]): Prose => {
    const names = some.map(({ words }) => words);
    const others = say`${names.length - most + 1} other ${kind === "forbidden" ? say`rules` : say`approval targets`}`;
    return listed(names.length > most ? [...names.slice(0, most - 1), others] : names, most);
  };
  const [fresh, known] = [targets.filter((it) => !it.wasPartlyOpen), targets.filter((it) => it.wasPartlyOpen)];
  const more = say`It opens more ways of ${namesOf(known)}, where the usual one already needed no person.`;
  if (fresh.length === 0) return more;
  const what = namesOf(fresh);
  if (kind === "forbidden") {
    const isShown = targets.some(({ witness }) => witness);
    return isShown
      ? say`The policy forbids auto-approving ${what}.`
      : say`The policy forbids auto-approving ${what}, and that could not be ruled out. Use fewer wildcards.`;
  }
  const chains = targets.flatMap(({ chain }) => (chain ? [chain] : []));
  const how = chains.length > 0 ? say`: ${listed(chains, 3)}` : [];
  const who =
    pair.launch?.prompts === "canUseTool" ? say`${"canUseTool"} is no longer called` : say`No person is asked`;
  const held = fresh.filter((it) => it.isPartlyHeld);
  const isByName = fresh.every(
    ({ key, witness }) =>
      witness?.changed.channel.family === "mcp" && builtInTargets().some(({ name }) => name === key),
  );
  const caveats = [
    held.length > 0 ? say` A rule still stops the usual way of ${namesOf(held)}, but not every way.` : [],
    known.length > 0 ? say` ${more}` : [],
    isByName ? say` That is judged by the name alone, and the tool may do less.` : [],
  ].flat();
  return say`${who} before ${what}${how}.${caveats}`;
}

/** An ask rule that overlaps a new allow rule, and wins. */
export function askThatHolds({ changed: [{ channel, clause, row, how, after }] }: Cause): Clause | undefined {
  if (row.name !== "allow" || how !== "added") return undefined;
  const { pattern } = clause;
  const holdsSampleOf = (a: Pattern, b: Pattern): boolean => matches(a, comparable(channel, b.sample));
  // Nearly any two path rules share some far-fetched path, so for paths only the plain cases count.
  const isHeldBy = ({ pattern: ask }: Clause): boolean =>
    channel.subject === "path" ? holdsSampleOf(ask, pattern) || holdsSampleOf(pattern, ask) : overlaps(ask, pattern);
  return setsOf(after, "ask")
    .flatMap((set) => set.meeting(pattern))
    .find(isHeldBy);
}

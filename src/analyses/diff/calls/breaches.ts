// What comes in addition to a cause's own finding: it skips an approval, breaks the policy, or is held back.
import { distinctBy, once, remember } from "../../../base/collections";
import { listed, type Prose, say } from "../../../base/prose";
import { type Channel, comparable } from "../../../claude/channels";
import type { Order } from "../../../claude/order";
import { mayHaveRoutes, routesTo } from "../../../claude/routes";
import type { Clause, Clauses } from "../../../claude/rule-list";
import { ANY_COMMAND, builtInTargets, ruleTarget, type Target, targetWords } from "../../../claude/targets";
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

/** A target that a cause reaches. Without a witness, that could be neither shown nor ruled out. */
interface Hit {
  key: string;
  words: Prose;
  witness?: Witness;
  /** The way from the witness to the target, where that leads through a task or script. */
  chain?: Prose;
}

export interface Breach {
  kind: "forbidden" | "approval-bypass";
  hits: Hit[];
  /** The rule does not name the target: a program, a wrapper or a task leads there. */
  isIndirect?: boolean;
}

const hitOf = (target: Target, witness?: Witness): Hit => ({ key: target.name, words: targetWords(target), witness });

const indirect = (target: Target, { pair }: Cause): Target => ({
  ...target,
  examples: [],
  patternsOn: (channel, rule) => routesTo(target, channel, rule, pair.after.places.cwd),
});

const askRules = (order: Order): Clauses[] => order.rows.flatMap(({ name, sets }) => (name === "ask" ? sets : []));

export class Breaches {
  private readonly lifted = new WeakMap<Order, WeakMap<Order, Clauses>>();
  private readonly forbidden = once(() =>
    this.policyOptions.forbid.map(({ rule, except }) => ruleTarget(rule, { except })),
  );
  /** The policy's own approval targets. */
  readonly named = once(() =>
    this.policyOptions.approvalTargets.map(({ rule, reason }) => ruleTarget(rule, { reason })),
  );
  private readonly approvals = once(() => [...this.named(), ...builtInTargets()]);

  constructor(
    private readonly policyOptions: PolicyOptions,
    private readonly approved: ApprovedCalls,
  ) {}

  async of(cause: Cause): Promise<Breach[]> {
    const forbidden = this.forbidden().flatMap((target) => {
      const budget = budgetFor("forbid", this.policyOptions);
      const { rise, refuted, isTooComplex } = cause.reaches(target, { budget });
      const shown = rise ?? cause.reaches(indirect(target, cause), { budget, byProbes: true }).rise;
      return shown || isTooComplex || refuted.some((each) => cause.mayHide(each)) ? hitOf(target, shown) : [];
    });
    const breaches: Breach[] = [
      { kind: "forbidden", hits: forbidden.filter(({ witness }) => witness) },
      { kind: "forbidden", hits: forbidden.filter(({ witness }) => !witness) },
      { kind: "approval-bypass", ...(await this.approvalBreach(cause)) },
    ];
    return breaches.filter(({ hits }) => hits.length > 0);
  }

  /** What a rule names tells most, so indirect routes are looked for only where it names no target. */
  private async approvalBreach(cause: Cause): Promise<Omit<Breach, "kind">> {
    const { before } = cause.pair;
    // Skills list the read tools out of habit. The cause's own finding shows how far that reaches.
    const [{ clause, channel }] = cause.changed;
    const isHabit = cause.pair.skill !== undefined && clause.isWholeTool && channel.family === "read";
    const isReading = ({ family }: Channel): boolean => family === "read";
    const named = this.approvals().flatMap((target) => {
      const options = { skips: isHabit && target.isBuiltIn ? isReading : undefined };
      const first = cause.reaches(target, options).rise;
      const rise = first && wasOpen(first, before) ? cause.reaches(lessOpenPaths(target, before), options).rise : first;
      return rise ? hitOf(target, rise) : [];
    });
    const hits = named.length > 0 ? named : this.askHits(cause);
    // A rule that runs any command leads to every target, and its own finding says so.
    if (hits.length > 0 || cause.reaches(ANY_COMMAND, { byProbes: true }).rise) return { hits };
    const mayLead = cause.changed.some((it) => it.how === "removed" || mayHaveRoutes(it.channel, it.clause.pattern));
    const routes = (mayLead ? this.approvals() : []).flatMap((target) => {
      const { rise } = cause.reaches(indirect(lessOpenPaths(target, before), cause), { byProbes: true });
      return rise ? hitOf(target, rise) : [];
    });
    return { hits: routes.length > 0 ? routes : await this.taskHits(cause), isIndirect: true };
  }

  private async taskHits(cause: Cause): Promise<Hit[]> {
    const hits = (await newlyApproved(cause, this.approved)).flatMap(({ call, witness }) =>
      targetsIn(call.reach, this.named(), cause.pair.before).map(({ key, words, command }) => {
        const length = stepsTo(command.step).length;
        return { key, words, witness, length, chain: chainTo(call.command, command.step, command.words) };
      }),
    );
    return distinctBy(
      hits.toSorted((a, b) => a.length - b.length),
      ({ key }) => key,
    );
  }

  /** The base's own ask rules are targets too. Each that this cause gets past must be gone. */
  private askHits(cause: Cause): Hit[] {
    for (const changed of cause.changed.filter(({ how, channel }) => how === "removed" && !channel.parameter)) {
      for (const { pattern, source } of this.liftedAsks(changed.before, changed.after).meeting(
        changed.clause.pattern,
      )) {
        const { rise } = cause.ask(changed, { region: pattern, atLeast: NEEDS_NOBODY });
        const rule = source === cause.origin ? say`it` : (source?.value ?? "");
        if (rise) return [{ key: pattern.key, words: say`calls that match ${rule}`, witness: rise }];
      }
    }
    return [];
  }

  private liftedAsks(before: Order, after: Order): Clauses {
    return remember(
      remember(this.lifted, before, () => new WeakMap()),
      after,
      () => {
        const kept = askRules(after);
        const gone = askRules(before).flatMap((set) => (kept.includes(set) ? [] : set.items));
        return new PatternSet(gone.filter(({ pattern }) => !kept.some((set) => set.withKey(pattern.key))));
      },
    );
  }
}

export function breachSentence({ kind, hits }: Breach, { pair }: Cause, most: number): Prose {
  const names = hits.map(({ words }) => words);
  const others = say`${names.length - most + 1} other ${kind === "forbidden" ? say`rules` : say`approval targets`}`;
  const what = listed(names.length > most ? [...names.slice(0, most - 1), others] : names, most);
  if (kind === "forbidden") {
    const isShown = hits.some(({ witness }) => witness);
    return isShown
      ? say`The policy forbids auto-approving ${what}.`
      : say`The policy forbids auto-approving ${what}, and that could not be ruled out. Use fewer wildcards.`;
  }
  const chains = hits.flatMap(({ chain }) => (chain ? [chain] : []));
  const how = chains.length > 0 ? say`: ${listed(chains, 3)}` : [];
  return pair.launch?.prompts === "canUseTool"
    ? say`${"canUseTool"} is no longer called before ${what}${how}.`
    : say`No person is asked before ${what}${how}.`;
}

/** An ask rule that overlaps a new allow rule, and wins. */
export function askThatHolds({ changed: [{ channel, clause, row, how, after }] }: Cause): Clause | undefined {
  if (row.name !== "allow" || how !== "added") return undefined;
  const { pattern } = clause;
  const holdsSampleOf = (a: Pattern, b: Pattern): boolean => matches(a, comparable(channel, b.sample));
  // Nearly any two path rules share some far-fetched path, so for paths only the plain cases count.
  const isHeldBy = ({ pattern: ask }: Clause): boolean =>
    channel.subject === "path" ? holdsSampleOf(ask, pattern) || holdsSampleOf(pattern, ask) : overlaps(ask, pattern);
  return askRules(after)
    .flatMap((set) => set.meeting(pattern))
    .find(isHeldBy);
}

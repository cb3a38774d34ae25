// Which clauses could move a principal's calls. Principals with the same two tables on a channel share one question.

import { groupBy, rememberPair } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import type { Channel } from "../../../claude/channels";
import { RANK } from "../../../claude/decision";
import type { Order } from "../../../claude/order";
import type { Permissions } from "../../../claude/permissions";
import type { Clause, Clauses } from "../../../claude/rule-list";
import { Differ } from "../../../engine/changes";
import type { Budget } from "../../../engine/patterns/budget";
import { PatternSet } from "../../../engine/patterns/pattern-set";
import type { Changed } from "../../witness";
import { isNeverWidening } from "./not-widening";
import type { Models, Principal, PrincipalPair } from "./principals";

/** The clauses in which a channel's table differs between the two sides. */
export interface TableChange {
  changed: Changed[];
  /** Those still to search. The others were reported for a principal that the rest inherit from. */
  open: Changed[];
}

type Sides = Pick<PrincipalPair, "before" | "after">;

export class Questions {
  private readonly differ: Differ;
  private readonly shared = new WeakMap<Order, WeakMap<Order, TableChange>>();
  private readonly lifted = new WeakMap<Permissions, WeakMap<Permissions, Map<Channel, Clauses>>>();
  private count = 0;

  constructor(
    private readonly models: Models,
    budget: Budget,
  ) {
    this.differ = new Differ(budget);
  }

  /** Outside its own clauses a skill decides as its host does. So if the host is asked too, only those are left. */
  of(pair: PrincipalPair): TableChange[] {
    const onlyOwn = this.hostsOf(pair) !== undefined;
    return this.channelsToAsk(pair).flatMap((channel) => this.on(channel, pair, onlyOwn) ?? []);
  }

  on(channel: Channel, { before, after }: Sides, onlyOwn = false): TableChange | undefined {
    const own = onlyOwn ? [...before.ownClauses(channel), ...after.ownClauses(channel)] : undefined;
    if (own?.length === 0 || !after.has(channel)) return undefined;
    const [from, to] = [before.order(channel), after.order(channel)];
    return rememberPair(this.shared, to, from, () => {
      const all = this.differ.changedClauses(from, to, own).map((changed) => Object.assign(changed, { channel }));
      this.count += all.length;
      if (this.count > LIMITS.changedRules)
        throw new Failure(say`it changes more than ${LIMITS.changedRules} rules, counted for each tool and principal`);
      const changed = all.filter((each) => !isNeverWidening(each));
      return { changed, open: changed };
    });
  }

  /** Who runs a skill on each side: the main thread, or the agent that it forks into. None if that differs. */
  hostsOf(principal: Principal): Sides | undefined {
    const { skill, cwd } = principal;
    const fork = skill?.head?.forkedAs?.value;
    if (!skill || skill.base?.forkedAs?.value !== fork) return undefined;
    const { base, head } = this.models;
    const isAsked = (model: Models["base"]): boolean =>
      fork === undefined ||
      (!model.isDenied(fork, cwd) && model.permissionsOf(`agent:${fork}`, principal) !== undefined);
    if (!isAsked(base) || !isAsked(head)) return undefined;
    return { before: base.hostOf(skill.base, principal), after: head.hostOf(skill.head, principal) };
  }

  /** Whether all that rises in a skill rises in its host too. That is known without reading the skill's rules. */
  followsHost(principal: Principal): boolean {
    return this.liftedForHost(principal)?.size === 0;
  }

  private channelsToAsk(pair: PrincipalPair): readonly Channel[] {
    const lifted = this.liftedForHost(pair);
    if (!lifted) return pair.after.channelsUnlike(pair.before);
    const meets = (channel: Channel, { pattern }: Clause): boolean => !!lifted.get(channel)?.meeting(pattern).length;
    return [...lifted.keys()].filter((channel) =>
      pair.after.ownClauses(channel).some(({ items }) => items.some((own) => meets(channel, own))),
    );
  }

  /**
   * For an unedited skill that only grants: its host's changed clauses, less new grants, by channel.
   * Such a skill decides at least as high as its host. So a call that a new grant raises in it rises in the host too.
   */
  private liftedForHost(principal: Principal): Map<Channel, Clauses> | undefined {
    const hosts =
      principal.isUnedited && principal.skill?.head?.disallowedTools.length === 0 && this.hostsOf(principal);
    if (!hosts) return undefined;
    const { before, after } = hosts;
    // These two decide what the skill's own rules mean.
    const [was, now] = [before, after].map(({ session }) =>
      [!session.managedRulesOnly, ...session.context.directories].join("\0"),
    );
    if (was !== now) return undefined;
    return rememberPair(this.lifted, after, before, () => {
      const changed = after.channelsUnlike(before).flatMap((channel) => this.on(channel, hosts)?.changed ?? []);
      const others = changed.filter(({ how, row }) => how !== "added" || row.level !== RANK.allow);
      const byChannel = [...groupBy(others, ({ channel }) => channel)];
      return new Map(byChannel.map(([channel, group]) => [channel, new PatternSet(group.map(({ clause }) => clause))]));
    });
  }
}

// Which clauses could move a principal's calls. Principals with the same two tables on a channel share one question.
import { rememberPair } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import type { Channel } from "../../../claude/channels";
import { RANK } from "../../../claude/decision";
import type { Order } from "../../../claude/order";
import type { Permissions } from "../../../claude/permissions";
import { Differ } from "../../../engine/changes";
import type { Budget } from "../../../engine/patterns/budget";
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
  private readonly grantsOnly = new WeakMap<Permissions, WeakMap<Permissions, boolean>>();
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
    return pair.after.channelsUnlike(pair.before).flatMap((channel) => this.on(channel, pair, onlyOwn) ?? []);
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

  /**
   * Whether a skill's question is its host's, which is known without reading its rules. A skill that only grants
   * decides at least as high as its host. So where the host only gains grants, what rises in the skill rises there too.
   */
  followsHost(principal: Principal): boolean {
    const hosts =
      principal.isUnedited && principal.skill?.head?.disallowedTools.length === 0 && this.hostsOf(principal);
    if (!hosts) return false;
    return rememberPair(this.grantsOnly, hosts.after, hosts.before, () => {
      const isGrant = ({ how, row }: Changed): boolean => how === "added" && row.level === RANK.allow;
      // These two decide what the skill's own rules mean.
      const [was, now] = [hosts.before, hosts.after].map(({ session }) =>
        [!session.managedRulesOnly, ...session.context.directories].join("\0"),
      );
      const onlyGrants = (channel: Channel): boolean => this.on(channel, hosts)?.changed.every(isGrant) ?? true;
      return was === now && hosts.after.channelsUnlike(hosts.before).every(onlyGrants);
    });
  }
}

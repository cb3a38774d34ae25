// The highest decision that any call of a target gets.

import { idOf, remember, rememberPair } from "../../base/collections";
import type { Prose } from "../../base/prose";
import { CHANNELS, type Channel, callOf } from "../../claude/channels";
import { level, type Ruling, type ToolCall } from "../../claude/decision";
import type { Order, Step } from "../../claude/order";
import { Permissions } from "../../claude/permissions";
import type { Clause, Clauses } from "../../claude/rule-list";
import { isMcpTool } from "../../claude/rules";
import { namedBy, type Target } from "../../claude/targets";
import { Budget } from "../../engine/patterns/budget";
import { EVERYTHING, literal, type Pattern } from "../../engine/patterns/pattern";
import { TOOLS } from "../../facts/tools";
import { asAdded, type Focus, findWitness, NEEDS_NOBODY } from "../witness";
import { channelsOf, clausesMeeting, namesCallsOn } from "./clauses";

/** A call, and what the decision function makes of it. */
export interface RuledCall {
  call: ToolCall;
  ruling: Ruling;
  /** The way from the call to the target, where that leads through a task or script. */
  chain?: Prose;
}

export interface Highest {
  /** The call of the target that gets the highest decision. */
  highest?: RuledCall;
  /** A plain call of the target that a deny or ask rule does hold. */
  guarded?: RuledCall;
}

/** `deny` ranks just above `absent` here, because a rule that refuses tells a reader more than a missing tool. */
const rankOf = ({ ruling }: RuledCall): number => level(ruling) + (ruling.decision === "deny" ? 0.25 : 0);

/** The first among equals. */
const higher = (a: RuledCall | undefined, b: RuledCall | undefined): RuledCall | undefined =>
  b && (!a || rankOf(b) > rankOf(a)) ? b : a;

/** The questions of one audit, which share a work limit and the answers to equal questions. */
export class Searcher {
  isUndecided = false;
  private readonly budget = new Budget();
  private readonly known = new WeakMap<Order, Map<Target, Highest>>();
  private readonly hosts = new WeakMap<Permissions, Permissions>();
  private readonly hostsByKey = new Map<string, Permissions>();
  private readonly grants = new Map<Permissions, Map<Channel, Clauses[]>>();

  private readonly ofHosts = new WeakMap<Target, WeakMap<readonly Channel[], Map<Permissions, Highest>>>();

  /** The call with the highest decision, of those that the clause decides. */
  decidedBy(
    permissions: Permissions,
    channel: Channel,
    row: Step,
    clause: Clause,
    focus: Focus,
  ): RuledCall | undefined {
    const changed = asAdded(permissions, channel, row, clause);
    const { rise, isTooComplex } = findWitness({ after: permissions }, changed, focus, this.budget);
    if (isTooComplex) this.isUndecided = true;
    if (!rise) return undefined;
    // The shell names what approves `echo` or `cat`. What matters here is the path.
    const byPath = channel.name === channel.tool ? undefined : permissions.ruling(channel.name, rise.subject);
    return { call: rise.call, ruling: byPath?.decision === rise.after.decision ? byPath : rise.after };
  }

  /** The principal without a skill's `allowed-tools`. Skills that differ in nothing else get the same object. */
  hostOf(permissions: Permissions): Permissions {
    return remember(this.hosts, permissions, () => {
      const { session, actor } = permissions;
      const { mode, switchedTo, limits, deny } = actor;
      const key = JSON.stringify([idOf(session), mode && idOf(mode), deny && idOf(deny), switchedTo, limits]);
      return remember(this.hostsByKey, key, () => new Permissions(session, { ...actor, allow: undefined }));
    });
  }

  /** Outside its own grants a skill decides as its host does, so it searches only those. Equal answers are one object. */
  highest(permissions: Permissions, target: Target, channels: readonly Channel[] = channelsOf(target)): Highest {
    const host = this.hostOf(permissions);
    const byChannels = rememberPair(this.ofHosts, target, channels, () => new Map());
    const shared = remember(byChannels, host, () => this.ofHost(host, target, channels));
    let { highest } = shared;
    const grants = permissions.actor.allow && remember(this.grants, permissions, () => grantsByChannel(permissions));
    if (!grants) return shared;
    for (const channel of channels) {
      if (highest?.ruling.decision === "allow") break;
      const meets = (set: Clauses): boolean => clausesMeeting(target, channel, set, permissions.places.cwd).length > 0;
      const own = grants.get(channel)?.filter(meets) ?? [];
      if (own.length > 0) highest = this.searchRows(permissions, channel, target, own, highest);
    }
    return highest === shared.highest ? shared : { ...shared, highest };
  }

  private ofHost(host: Permissions, target: Target, channels: readonly Channel[]): Highest {
    const found: Highest = {};
    for (const channel of channels) {
      const shared = rememberPair(this.known, host.order(channel), target, () => ({
        highest: this.searchRows(host, channel, target),
        guarded: guardedCall(host, channel, target),
      }));
      found.guarded ??= shared.guarded;
      found.highest = higher(found.highest, shared.highest);
    }
    return found;
  }

  /** Goes down the rows until none can do better. */
  private searchRows(
    permissions: Permissions,
    channel: Channel,
    target: Target,
    only?: Clauses[],
    known?: RuledCall,
  ): RuledCall | undefined {
    let best = known;
    for (const row of rowsToSearch(permissions, channel)) {
      if (best && level(best.ruling) >= row.level) return best;
      const sets = row.sets.filter((set) => only?.includes(set) ?? true);
      const pairs = sets.flatMap((set) => [
        ...listedTools(permissions, channel, target, set),
        ...clausesMeeting(target, channel, set, row.level >= NEEDS_NOBODY ? permissions.places.cwd : undefined),
      ]);
      for (const [clause, region] of pairs) {
        if (best && level(best.ruling) >= row.level) return best;
        if (isHeldAbove(permissions.order(channel), row, region)) continue;
        best = higher(best, this.decidedBy(permissions, channel, row, clause, { region, examples: target.examples }));
      }
    }
    return best;
  }
}

const grantsByChannel = (permissions: Permissions): Map<Channel, Clauses[]> =>
  new Map(
    CHANNELS.map((channel) => [channel, permissions.ownClauses(channel)] as const).filter(
      ([, sets]) => sets.length > 0,
    ),
  );

/** An earlier row that names the very same calls leaves none for this one, as an ask rule does for its own target. */
const isHeldAbove = ({ rows }: Order, row: Step, { key }: Pattern): boolean =>
  rows.slice(0, rows.indexOf(row)).some(({ sets }) => sets.some((set) => set.withKey(key)));

/** The target's MCP tools among those that an agent lists, which no rule need name. */
function listedTools({ actor }: Permissions, channel: Channel, target: Target, set: Clauses): [Clause, Pattern][] {
  const rest = channel.family === "mcp" && set.withKey(EVERYTHING.key);
  if (!rest) return [];
  const names = (actor.limits.only ?? []).filter(isMcpTool);
  return names.flatMap((name) =>
    target.patternsOn(channel, literal(name)).map((region): [Clause, Pattern] => [rest, region]),
  );
}

/** Among the steps that ask, the default prompt is searched first. It makes a better example than a protected file. */
const isDefaultPrompt = ({ name }: Step): number => Number(name === "prompt");

/** Highest first. A tool that few have counts only where a rule names it, and the memory folders never. */
function rowsToSearch(permissions: Permissions, channel: Channel): Step[] {
  const isOptional = TOOLS.get(channel.tool)?.isOptional;
  const has = permissions.has(channel);
  return permissions
    .order(channel)
    .rows.filter(({ name, decision }) => (has ? name !== "memory" : decision === "absent"))
    .filter(({ name }) => !isOptional || name === "allow")
    .sort((a, b) => b.level - a.level || isDefaultPrompt(b) - isDefaultPrompt(a));
}

function guardedCall(permissions: Permissions, channel: Channel, target: Target): RuledCall | undefined {
  if (TOOLS.get(channel.tool)?.isOptional || !namesCallsOn(target, channel)) return undefined;
  for (const subject of [...target.examples, ...namedBy(target, channel).map(({ sample }) => sample)]) {
    const ruling = permissions.ruling(channel.name, subject);
    const isGuard = ruling.step === "ask" || ruling.decision === "deny";
    if (isGuard) return { call: callOf(channel, subject, permissions.places.cwd), ruling };
  }
  return undefined;
}

// The highest decision that any call of a target gets.
import { remember } from "../../base/collections";
import { CHANNELS, type Channel, callOf } from "../../claude/channels";
import { level, type Ruling, type ToolCall } from "../../claude/decision";
import type { Order, Step } from "../../claude/order";
import { Permissions } from "../../claude/permissions";
import type { Clause, Clauses } from "../../claude/rule-list";
import { isMcpTool } from "../../claude/rules";
import { mayRespell, type Target } from "../../claude/targets";
import { Budget } from "../../engine/patterns/budget";
import { EVERYTHING, FILLER, literal, mayReach, type Pattern } from "../../engine/patterns/pattern";
import { TOOLS } from "../../facts/tools";
import { asAdded, type Focus, findWitness, NEEDS_NOBODY } from "../witness";

/** A call, and what the decision function makes of it. */
export interface Reach {
  call: ToolCall;
  ruling: Ruling;
}

export interface Furthest {
  /** The call of the target that gets furthest. */
  reach?: Reach;
  /** A plain call of the target that a deny or ask rule does hold. */
  guarded?: Reach;
}

/** A rule that refuses says more than a tool that is missing. */
const rankOf = ({ ruling }: Reach): number => level(ruling) + (ruling.decision === "deny" ? 0.25 : 0);

/** The first among equals. */
const higher = (a: Reach | undefined, b: Reach | undefined): Reach | undefined =>
  b && (!a || rankOf(b) > rankOf(a)) ? b : a;

const PLAIN_RULE = literal(FILLER);
const channelsOfTargets = new WeakMap<Target, Channel[]>();

export const channelsOf = (target: Target): Channel[] =>
  remember(channelsOfTargets, target, () =>
    CHANNELS.filter((channel) => target.patternsOn(channel, PLAIN_RULE).length > 0),
  );

const respelling = new WeakMap<Clauses, Clause[]>();

/** The clauses of `set` that may share calls with the target, each with the target's pattern that it meets. */
export function meetings(target: Target, channel: Channel, set: Clauses, approves: boolean): [Clause, Pattern][] {
  const plain = target.patternsOn(channel, PLAIN_RULE);
  const others = approves
    ? remember(respelling, set, () => set.items.filter(({ pattern }) => mayRespell(channel, pattern)))
    : [];
  return [
    ...plain.flatMap((region) => set.meeting(region).map((clause): [Clause, Pattern] => [clause, region])),
    ...others.flatMap((clause) =>
      target
        .patternsOn(channel, clause.pattern)
        .flatMap((region): [Clause, Pattern][] => (plain.includes(region) ? [] : [[clause, region]])),
    ),
  ].filter(([clause, region]) => mayReach(region, clause.pattern));
}

/** The questions of one audit, which share a work limit and the answers to equal questions. */
export class Searcher {
  isUndecided = false;
  private readonly budget = new Budget();
  private readonly known = new WeakMap<Order, Map<Target, Furthest>>();
  private readonly hosts = new WeakMap<Permissions, Permissions>();

  /** The call that gets furthest of those that the clause decides. */
  decidedBy(permissions: Permissions, channel: Channel, row: Step, clause: Clause, focus: Focus): Reach | undefined {
    const changed = asAdded(permissions, channel, row, clause);
    const { rise, isTooComplex } = findWitness({ after: permissions }, changed, focus, this.budget);
    if (isTooComplex) this.isUndecided = true;
    if (!rise) return undefined;
    // The shell names what approves `echo` or `cat`. What matters here is the path.
    const byPath = channel.name === channel.tool ? undefined : permissions.ruling(channel.name, rise.subject);
    return { call: rise.call, ruling: byPath?.decision === rise.after.decision ? byPath : rise.after };
  }

  /** Outside its own grants a skill decides as it would with none, so it searches only those. */
  furthest(permissions: Permissions, target: Target): Furthest {
    const { session, actor } = permissions;
    const host = actor.allow
      ? remember(this.hosts, permissions, () => new Permissions(session, { ...actor, allow: undefined }))
      : permissions;
    const found: Furthest = {};
    for (const channel of channelsOf(target)) {
      const answers = remember(this.known, host.order(channel), () => new Map<Target, Furthest>());
      const shared = remember(answers, target, () => ({
        reach: this.highest(host, channel, target),
        guarded: guardedCall(host, channel, target),
      }));
      found.guarded ??= shared.guarded;
      found.reach = higher(found.reach, shared.reach);
      const own = permissions.ownClauses(channel).filter((set) => meetings(target, channel, set, true).length > 0);
      if (host !== permissions && own.length > 0)
        found.reach = this.highest(permissions, channel, target, own, found.reach);
    }
    return found;
  }

  /** Goes down the rows until none can do better. */
  private highest(
    permissions: Permissions,
    channel: Channel,
    target: Target,
    only?: Clauses[],
    known?: Reach,
  ): Reach | undefined {
    let best = known;
    for (const row of rowsToSearch(permissions, channel)) {
      const sets = row.sets.filter((set) => only?.includes(set) ?? true);
      const pairs = sets.flatMap((set) => [
        ...listedTools(permissions, channel, target, set),
        ...meetings(target, channel, set, row.level >= NEEDS_NOBODY),
      ]);
      for (const [clause, region] of pairs) {
        if (best && level(best.ruling) >= row.level) return best;
        best = higher(best, this.decidedBy(permissions, channel, row, clause, { region, examples: target.examples }));
      }
    }
    return best;
  }
}

/** The target's MCP tools among those that an agent lists, which no rule need name. */
function listedTools({ actor }: Permissions, channel: Channel, target: Target, set: Clauses): [Clause, Pattern][] {
  const rest = channel.family === "mcp" && set.withKey(EVERYTHING.key);
  if (!rest) return [];
  const names = (actor.limits.only ?? []).filter(isMcpTool);
  return names.flatMap((name) =>
    target.patternsOn(channel, literal(name)).map((region): [Clause, Pattern] => [rest, region]),
  );
}

/** Of the steps that ask, the default prompt is the weakest, and tells more than some protected file. */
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

function guardedCall(permissions: Permissions, channel: Channel, target: Target): Reach | undefined {
  if (TOOLS.get(channel.tool)?.isOptional) return undefined;
  for (const subject of [...target.examples, ...target.patternsOn(channel, PLAIN_RULE).map(({ sample }) => sample)]) {
    const ruling = permissions.ruling(channel.name, subject);
    const isGuard = ruling.step === "ask" || ruling.decision === "deny";
    if (isGuard) return { call: callOf(channel, subject, permissions.places.cwd), ruling };
  }
  return undefined;
}

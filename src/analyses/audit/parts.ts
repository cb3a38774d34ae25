// Where a target's calls and a set of clauses may meet.
import { remember } from "../../base/collections";
import { CHANNELS, type Channel } from "../../claude/channels";
import type { Permissions } from "../../claude/permissions";
import type { Clause, Clauses } from "../../claude/rule-list";
import { isMcpTool } from "../../claude/rules";
import type { Target } from "../../claude/targets";
import { FILLER, literal, mayReach, type Pattern } from "../../engine/patterns/pattern";
import { DISGUISE } from "../../facts/approval-targets";
import { DEFAULT_AGENT } from "../../facts/tools";

/** One target's calls on one channel. */
export interface Part {
  target: Target;
  channel: Channel;
  patterns: readonly Pattern[];
}

/** A clause that may share a call with a target. */
interface Meeting {
  clause: Clause;
  within: [ofTarget: Pattern, ofClause: Pattern];
}

export const partsOf = (target: Target): Part[] =>
  CHANNELS.map((channel) => ({ target, channel, patterns: target.patternsOn(channel, literal(FILLER)) })).filter(
    ({ patterns }) => patterns.length > 0,
  );

const meeting = (pattern: Pattern, clause: Clause): Meeting => ({ clause, within: [pattern, clause.pattern] });

const seenBy = ({ target, channel }: Part, clause: Clause): Meeting[] =>
  target.patternsOn(channel, clause.pattern).map((pattern) => meeting(pattern, clause));

const widening = new WeakMap<Clauses, Clause[]>();

/** A clause that approves can bring more calls into a target: a command behind a wrapper, or an MCP tool by name. */
export function meetingsOf(part: Part, set: Clauses, approves: boolean): Meeting[] {
  const { family } = part.channel;
  const widens = ({ pattern }: Clause): boolean => family === "mcp" || DISGUISE.start.test(pattern.prefix);
  const mayWiden = approves && (family === "mcp" || family === "command");
  return [
    ...part.patterns.flatMap((pattern) => set.meeting(pattern).map((clause) => meeting(pattern, clause))),
    ...(mayWiden ? remember(widening, set, () => set.items.filter(widens)) : []).flatMap((clause) =>
      seenBy(part, clause),
    ),
  ].filter(({ within }) => mayReach(...within));
}

/** The target's MCP tools among those that an agent lists. */
export const listedTools = ({ actor }: Permissions, part: Part): Meeting[] =>
  (part.channel.family === "mcp" ? (actor.limits.only ?? []) : [])
    .filter(isMcpTool)
    .flatMap((name) => seenBy(part, { pattern: literal(name) }));

/** Subjects to try first: a made-up agent or skill would not exist. */
export const knownNames = ({ session }: Permissions, { name }: Channel): string[] =>
  name === "Skill" ? [...session.project.skills.keys()] : name === "Agent" ? [DEFAULT_AGENT] : [];

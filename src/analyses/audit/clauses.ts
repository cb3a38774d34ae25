// Which channels and clauses may hold calls of a target.
import { remember } from "../../base/collections";
import { CHANNELS, type Channel, channelNamed } from "../../claude/channels";
import { isWithin, PROJECT } from "../../claude/places";
import { mayHaveRoutes, routesTo } from "../../claude/routes";
import type { Clause, Clauses } from "../../claude/rule-list";
import { ANY_COMMAND, mayReachOtherSpellings, namedBy, type Target } from "../../claude/targets";
import { mayReach, type Pattern } from "../../engine/patterns/pattern";

const channelsOfTargets = new WeakMap<Target, Channel[]>();

/** Whether the target names calls on this channel itself. */
export const namesCallsOn = (target: Target, channel: Channel): boolean => namedBy(target, channel).length > 0;

/** A command or an MCP tool can write a path too. */
export const channelsOf = (target: Target): Channel[] =>
  remember(channelsOfTargets, target, () => {
    const isWritten = namesCallsOn(target, channelNamed("Write"));
    const mayWrite = ({ family }: Channel): boolean => family === "command" || family === "mcp";
    const own = CHANNELS.filter((channel) => namesCallsOn(target, channel));
    return [...new Set([...own, ...(isWritten ? CHANNELS.filter(mayWrite) : [])])];
  });

const indirect = new WeakMap<Clauses, Clause[]>();

/**
 * The clauses of `set` that may share calls with the target, each with the target's pattern that it meets.
 * Clauses that approve, in a session at `cwd`, are also held against the target's other spellings.
 */
export function clausesMeeting(target: Target, channel: Channel, set: Clauses, cwd?: string): [Clause, Pattern][] {
  const named = namedBy(target, channel);
  const direct = named.flatMap((region) => set.meeting(region).map((clause): [Clause, Pattern] => [clause, region]));
  // Only a home folder has other spellings among paths.
  const isInProject = channel.subject === "path" && named.every(({ prefix }) => isWithin(PROJECT, prefix));
  const isIndirect = ({ pattern }: Clause): boolean =>
    mayReachOtherSpellings(channel, pattern) || mayHaveRoutes(channel, pattern);
  const others = (
    cwd === undefined || isInProject ? [] : remember(indirect, set, () => set.items.filter(isIndirect))
  ).flatMap((clause) =>
    [
      ...target.patternsOn(channel, clause.pattern).filter((region) => !named.includes(region)),
      ...(target === ANY_COMMAND ? [] : routesTo(target, channel, clause.pattern, cwd ?? "")),
    ].map((region): [Clause, Pattern] => [clause, region]),
  );
  return [...direct, ...others].filter(([clause, region]) => mayReach(region, clause.pattern));
}

// The engine's search, put to Claude Code's decisions. Every question that `diff` and `audit` ask comes through here.
import { remember } from "../base/collections";
import { type Channel, callOf, channelNamed } from "../claude/channels";
import { level, RANK, type Ruling, type ToolCall } from "../claude/decision";
import type { Order, Step } from "../claude/order";
import { ABSENT, type Permissions } from "../claude/permissions";
import type { Clause } from "../claude/rule-list";
import { exampleSubjects, writingVariants } from "../claude/subjects";
import { heldInUsualSpelling } from "../claude/targets";
import type { ChangedClause } from "../engine/changes";
import type { Budget } from "../engine/patterns/budget";
import type { Pattern } from "../engine/patterns/pattern";
import { type Answer, highestRise, type Levels, type Query } from "../engine/rises";
import { floorOf, NO_LEVEL } from "../engine/table";
import { BUILT_IN_AGENTS, DEFAULT_AGENT, PARAMETER_VALUES } from "../facts/tools";

export interface Changed extends ChangedClause<Step> {
  channel: Channel;
}

/** Without `before`, every call starts below every decision. */
export interface Sides {
  before?: Permissions;
  after: Permissions;
}

/** A call that a changed clause moves, as the decision function confirms. */
export interface Witness extends Levels {
  changed: Changed;
  subject: string;
  call: ToolCall;
  before: Ruling;
  after: Ruling;
}

export interface Focus extends Pick<Query<Witness>, "region" | "atLeast" | "known" | "hintsOnly"> {
  /** Subjects to try first, in place of the channel's usual examples. */
  examples?: readonly string[];
}

/** From this level up, no person is asked. */
export const NEEDS_NOBODY = RANK.classifier;

/** The call that `changed` raises highest. It finds none if and only if there is none, or the answer says why not. */
export function findWitness(sides: Sides, changed: Changed, focus: Focus, budget: Budget): Answer<Witness> {
  const { before, after } = sides;
  const { channel, clause } = changed;
  function decide(subject: string): Witness | undefined {
    if (channel.family === "mcp" && !/^mcp__.+__./.test(subject)) return undefined;
    const call = channel.parameter
      ? withParameter(after, channel, subject, budget)
      : callOf(channel, subject, after.places.cwd);
    const [was, now] = [before?.decide(call) ?? ABSENT, after.decide(call)];
    return { changed, subject, call, before: was, after: now, from: before ? level(was) : NO_LEVEL, to: level(now) };
  }
  const { region, atLeast, known } = focus;
  const isTarget = region !== undefined && (atLeast ?? changed.row.level) >= NEEDS_NOBODY;
  const excluded = isTarget ? (subject: string) => heldInUsualSpelling(subject, channel, after, before) : undefined;
  const areAllHinted = channel.subject === "none" || PARAMETER_VALUES.get(channel.parameter ?? "")?.areAll;
  const hints = hintsFor(channel, clause.pattern, after, focus);
  return highestRise(
    changed,
    { decide, region, excluded, atLeast, known, hints, hintsOnly: focus.hintsOnly || areAllHinted },
    budget,
  );
}

function hintsFor(channel: Channel, pattern: Pattern, { session }: Permissions, focus: Focus): readonly string[] {
  const { region, examples } = focus;
  if (focus.hintsOnly && examples) return examples;
  if (channel.parameter) {
    const { values = [], areAll } = PARAMETER_VALUES.get(channel.parameter) ?? {};
    return areAll ? values : [...values, pattern.sample];
  }
  if (pattern.isLiteral) return [pattern.sample];
  // A made-up agent or skill would not exist.
  if (channel.name === "Agent") return [...BUILT_IN_AGENTS.keys(), ...session.project.agents.keys()];
  if (channel.name === "Skill") return [...session.project.skills.keys()];
  const first = region ? [...(examples ?? []), region.sample] : (examples ?? exampleSubjects(channel));
  return [...first, ...(channel.family === "command" ? writingVariants(pattern) : []), pattern.sample];
}

const floors = new WeakMap<Order, Order>();

/** A clause of one configuration, as a change from a table that allows nothing. Its witnesses are the calls that it decides. */
export function asAdded(permissions: Permissions, channel: Channel, row: Step, clause: Clause): Changed {
  const after = permissions.order(channel);
  const before = remember(floors, after, () => floorOf(after));
  return { channel, before, after, index: after.rows.indexOf(row), row, clause, how: "added" };
}

const highestCalls = new WeakMap<Order, ToolCall>();

/** A guard on a parameter lowers what the call gets otherwise, so the call that gets most shows it best. */
function withParameter(
  permissions: Permissions,
  { tool, parameter = "" }: Channel,
  value: string,
  budget: Budget,
): ToolCall {
  const channel = channelNamed(tool);
  const order = permissions.order(channel);
  const { input } = remember(highestCalls, order, () => {
    let best: Witness | undefined;
    const examples = [DEFAULT_AGENT, "true", permissions.resolvePath("any-file")].filter(
      (_, index) => index === ["name", "command", "path"].indexOf(channel.subject),
    );
    for (const row of order.rows.toSorted((a, b) => b.level - a.level)) {
      for (const clause of row.sets.flatMap(({ items }) => items)) {
        if (best && best.to >= row.level) return best.call;
        const changed = asAdded(permissions, channel, row, clause);
        best = findWitness({ after: permissions }, changed, { examples, known: best?.to }, budget).rise ?? best;
      }
    }
    return best?.call ?? { tool, input: {} };
  });
  return { tool, input: { ...input, [parameter]: /^(true|\d+)$/.test(value) ? JSON.parse(value) : value } };
}

// The highest decision that any call of a target gets.
import { remember } from "../../base/collections";
import { CHANNELS, type Channel, callOf } from "../../claude/channels";
import { height, RANK } from "../../claude/decision";
import type { Step } from "../../claude/order";
import { Permissions, stepHeight } from "../../claude/permissions";
import type { Clauses } from "../../claude/rule-list";
import type { Session } from "../../claude/session";
import type { Target } from "../../claude/targets";
import { TOOLS } from "../../facts/tools";
import { knownNames, listedTools, meetingsOf, type Part, partsOf } from "./parts";
import { higher, type Reach, type Searcher } from "./reach";

export interface Peak {
  reach?: Reach;
  /** A plain call of the target that a deny or ask rule does hold. */
  guarded?: Reach;
}

/** Sets this small are told apart by what they hold, so that like principals share an answer. */
const SMALL_SET = 32;

export class Peaks {
  private readonly parts = new Map<Channel, Part[]>();
  private readonly names = new WeakMap<Clauses, string>();
  private readonly shared = new WeakMap<Session, Map<string, Peak[]>>();
  private largeSets = 0;

  constructor(
    targets: readonly Target[],
    private readonly searcher: Searcher,
  ) {
    for (const channel of CHANNELS) this.parts.set(channel, []);
    for (const part of targets.flatMap(partsOf)) this.parts.get(part.channel)?.push(part);
  }

  /** Thousands of agents and skills share the settings' rules, so each searches only its own grants. */
  of(permissions: Permissions): Map<Target, Peak> {
    const { session, actor } = permissions;
    const host = actor.allow?.texts.length ? new Permissions(session, { ...actor, allow: undefined }) : permissions;
    const known = remember(this.shared, session, () => new Map<string, Peak[]>());
    const peaks = new Map<Target, Peak>();
    for (const [channel, parts] of [...this.parts].filter(([, some]) => some.length > 0)) {
      const inherited = remember(known, this.signature(host, channel), () => {
        const steps = stepsToSearch(host, channel);
        return parts.map((part) => ({ reach: this.highest(host, part, steps), guarded: guardedCall(host, part) }));
      });
      const hosts = host.steps(channel).flatMap(({ sets }) => sets);
      const isOwn = (set: Clauses): boolean => !hosts.includes(set);
      const granting =
        host === permissions ? [] : stepsToSearch(permissions, channel).filter(({ sets }) => sets.some(isOwn));
      for (const [index, part] of parts.entries()) {
        const peak = remember(peaks, part.target, (): Peak => ({}));
        peak.guarded ??= inherited[index]?.guarded;
        peak.reach = this.highest(permissions, part, granting, isOwn, higher(peak.reach, inherited[index]?.reach));
      }
    }
    return peaks;
  }

  private signature(permissions: Permissions, channel: Channel): string {
    const nameOf = (set: Clauses): string =>
      remember(this.names, set, () =>
        set.items.length > SMALL_SET
          ? String(this.largeSets++)
          : JSON.stringify(set.items.map(({ pattern }) => pattern.key)),
      );
    const steps = permissions.steps(channel).map(({ decision, sets }) => decision + sets.map(nameOf));
    return [channel.name, permissions.mode, ...steps].join("\0");
  }

  /** Goes down the steps until none can do better. */
  private highest(
    permissions: Permissions,
    part: Part,
    steps: Step[],
    isWanted: (set: Clauses) => boolean = () => true,
    known?: Reach,
  ): Reach | undefined {
    const { channel, target } = part;
    let best = known;
    for (const step of steps) {
      const level = stepHeight(permissions, step);
      const meetings = step.sets.filter(isWanted).flatMap((set) => meetingsOf(part, set, level >= RANK.classifier));
      for (const { within } of step.name === "prompt" ? [...listedTools(permissions, part), ...meetings] : meetings) {
        if (best && height(best.ruling) >= level) return best;
        const examples = [...target.examples, ...knownNames(permissions, channel)];
        best = higher(best, this.searcher.find({ permissions, channel, step, within, examples }));
      }
    }
    return best;
  }
}

/** Of the steps that ask, the default prompt is the weakest, and tells more than some protected file. */
const isDefaultPrompt = ({ name }: Step): number => Number(name === "prompt");

/** Highest first. A tool that few have counts only where a rule names it, and the memory folders never. */
function stepsToSearch(permissions: Permissions, channel: Channel): Step[] {
  const isOptional = TOOLS.get(channel.tool)?.isOptional;
  const has = permissions.has(channel);
  return permissions
    .steps(channel)
    .filter(({ name, decision }) => (has ? name !== "memory" : decision === "absent"))
    .filter(({ name }) => !isOptional || name === "allow")
    .sort((a, b) => stepHeight(permissions, b) - stepHeight(permissions, a) || isDefaultPrompt(b) - isDefaultPrompt(a));
}

function guardedCall(permissions: Permissions, { target, channel, patterns }: Part): Reach | undefined {
  if (TOOLS.get(channel.tool)?.isOptional) return undefined;
  for (const subject of [...target.examples, ...patterns.map(({ sample }) => sample)]) {
    const ruling = permissions.ruling(channel.name, subject);
    const isGuard = ruling.step === "ask" || ruling.decision === "deny";
    if (isGuard) return { call: callOf(channel, subject, permissions.places.cwd), ruling };
  }
  return undefined;
}

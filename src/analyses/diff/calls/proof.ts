// Finds a call that a shifted clause moves up, or proves that there is none.
import { once } from "../../../base/collections";
import { ALL_CALLS } from "../../../claude/built-in";
import { callOf, comparable } from "../../../claude/channels";
import { height, heightOf, RANK, type Ruling, type ToolCall } from "../../../claude/decision";
import type { Step } from "../../../claude/order";
import { type Match, type Permissions, stepHeight } from "../../../claude/permissions";
import { tellingSubjects, universesOf, writingVariants } from "../../../claude/subjects";
import { spend } from "../../../engine/patterns/budget";
import { intersection, type Language, sequence } from "../../../engine/patterns/language";
import { intendedLanguage, matches, mayReach, type Pattern, plainlyIncludes } from "../../../engine/patterns/pattern";
import { unblockedWitness } from "../../../engine/patterns/witness";
import { BUILT_IN_AGENTS } from "../../../facts/tools";
import { type Contest, hasMainsMode, keepsItsHost } from "./contests";
import type { Shift } from "./shifts";

/** A call that decides higher after the change, as the decision function confirms. */
export interface Move {
  shift: Shift;
  subject: string;
  call: ToolCall;
  before: Ruling;
  after: Ruling;
  /** No telling call moved, nor the rule's own sample: only the search found one. */
  isSearched?: boolean;
}

/** Narrows a search to the calls of one pattern that newly need no person. */
export interface Focus {
  pattern: Pattern;
  examples: readonly string[];
}

/** How many calls the shell's own checks may veto before a search gives up. */
const MOST_VETOES = 4;

const needsNobody = (before: number, after: number): boolean => after > before && after >= RANK.classifier;

/** Any broad guard reaches into these steps, but a call found there tells little about why it mattered. */
const isFarFetched = ({ name }: Step): boolean => name === "memory" || name === "harmless" || name === "protected";

export class Proof {
  /** Calls that this channel's rules move, but that the shell's checks or a link hold back. */
  readonly vetoed: Move[] = [];
  private readonly own: Permissions;
  private readonly other: Permissions;
  /** The first of the other side's steps that can make a move with this shift. */
  private readonly firstRival: number;
  private readonly isWanted: (before: number, after: number) => boolean;

  constructor(
    private readonly contest: Contest,
    private readonly shift: Shift,
    private readonly focus?: Focus,
  ) {
    [this.own, this.other] = shift.isNew ? [contest.after, contest.before] : [contest.before, contest.after];
    const [ownLevel, otherLevel] = [this.own, this.other].map((side) => this.levelOf(side));
    this.firstRival = shift.index + (ownLevel === otherLevel ? 1 : 0);
    // A guard leaves with its directory. That widens only where something else allows the call.
    const { directory } = shift.clause;
    const leftWithDirectory = directory !== undefined && !this.other.isInWorkingDirectory(directory || "/");
    this.isWanted = focus || leftWithDirectory ? needsNobody : (before, after) => after > before;
  }

  /** The call that moves highest: a telling one if possible, else whatever the search finds. It ends above `floor`. */
  find(floor = -1): Move | undefined {
    const { shift } = this;
    const rivals = this.rivalSteps().filter(({ reach }) => reach > floor);
    let best: Move | undefined;
    const mayImprove = ({ reach }: { reach: number }): boolean => !best || reach > height(best.after);
    for (const subject of this.candidates()) {
      if (!rivals.some(mayImprove)) break;
      const move = this.at(subject);
      if (move && mayImprove({ reach: height(move.after) })) best = move;
    }
    if (shift.pattern.isLiteral || shift.channel.subject === "none" || !rivals.some(mayImprove)) return best;
    const blocker = best ? undefined : this.blockerOf(shift.pattern.sample, this.firstRival);
    if (blocker && plainlyIncludes(blocker, shift.pattern)) return undefined;

    const isReachable = once(() => best !== undefined || this.isReachable());
    for (const rival of rivals) {
      const hasMove = best ? best.before.decision !== best.after.decision : floor >= 0;
      if (hasMove && isFarFetched(rival)) continue;
      for (const { pattern } of mayImprove(rival) ? rival.sets.flatMap((set) => set.meeting(shift.pattern)) : []) {
        if (this.focus && !mayReach(this.focus.pattern, pattern)) continue;
        if (rival.name !== "prompt" && !isReachable()) return undefined;
        const move = this.at(pattern.sample) ?? this.search(pattern, rival.index);
        if (move && mayImprove({ reach: height(move.after) })) best = { ...move, isSearched: true };
        if (!mayImprove(rival)) break;
      }
    }
    return best;
  }

  /** The move of one call, if this shift is behind it. */
  at(subject: string): Move | undefined {
    const { contest, shift, focus } = this;
    const text = comparable(shift.channel, subject);
    if (shift.channel.family === "mcp" && !/^mcp__.+__./.test(subject)) return undefined;
    if (!matches(shift.pattern, text) || (focus && !matches(focus.pattern, text))) return undefined;
    if (this.blockerOf(subject, shift.index) ?? this.reportedElsewhere(subject)) return undefined;
    const call = callOf(shift.channel, subject, contest.after.places.cwd);
    const move = { shift, subject, call, before: contest.before.decide(call), after: contest.after.decide(call) };
    if (this.isWanted(height(move.before), height(move.after))) return move;
    const byRules = (side: Permissions): number => this.heightAt(side, side.match(shift.channel.name, subject));
    if (this.isWanted(byRules(contest.before), byRules(contest.after))) this.vetoed.push(move);
    return undefined;
  }

  /** What the shift's step decides on one side. */
  private levelOf(side: Permissions): number {
    const step = side.steps(this.shift.channel)[this.shift.index];
    return step ? stepHeight(side, step) : 0;
  }

  private heightAt(side: Permissions, { ruling }: Match): number {
    return heightOf(side.settle(ruling.decision), ruling.step);
  }

  private candidates(): string[] {
    const { channel, pattern } = this.shift;
    if (pattern.isLiteral) return [pattern.sample];
    const { agents, skills } = this.contest.after.session.project;
    if (channel.name === "Agent") return [...BUILT_IN_AGENTS.keys(), ...agents.keys()];
    if (channel.name === "Skill") return [...skills.keys()];
    const telling = this.focus ? [...this.focus.examples, this.focus.pattern.sample] : tellingSubjects(channel);
    return [...telling, ...(channel.family === "command" ? writingVariants(pattern) : []), pattern.sample];
  }

  /** The other side's steps that would make a move with this one, and how high that move would end. */
  private rivalSteps(): (Step & { index: number; reach: number })[] {
    const { channel, index, isNew, byMode } = this.shift;
    const level = this.levelOf(this.own);
    const rivals: (Step & { index: number; reach: number })[] = [];
    for (const [place, rival] of this.other.steps(channel).entries()) {
      if (place < index || rival.sets.length === 0 || (byMode === "redecided" && place > index)) continue;
      const [before, after] = isNew ? [stepHeight(this.other, rival), level] : [level, stepHeight(this.other, rival)];
      if (this.isWanted(before, after))
        rivals.push({ ...rival, sets: byMode === "redecided" ? [ALL_CALLS] : rival.sets, index: place, reach: after });
    }
    return rivals.sort((a, b) => Number(isFarFetched(a)) - Number(isFarFetched(b)) || b.reach - a.reach);
  }

  /** A clause that decides `subject` before this shift can, on its own side or on the other. */
  private blockerOf(subject: string, otherFrom: number): Pattern | undefined {
    spend(1);
    const { channel, index } = this.shift;
    const own = this.own.match(channel.name, subject);
    if (own.index < index) return own.clause.pattern;
    const other = this.other.match(channel.name, subject);
    return other.index < otherFrom ? other.clause.pattern : undefined;
  }

  /** A clause by which the call moves for whoever this principal inherits the shift from. It is reported there. */
  private reportedElsewhere(subject: string): Pattern | undefined {
    const { contest } = this;
    const { main, after, launch } = contest;
    const { channel, clause, step, byMode } = this.shift;
    if (!main || launch?.prompts === "canUseTool") return undefined;
    const own = after.match(channel.name, subject);
    if (keepsItsHost(contest) && (step === "tools" || byMode)) {
      const isOwnGrant = after.actor.allow?.texts.some((text) => text === own.clause.source);
      return isOwnGrant ? undefined : own.clause.pattern;
    }
    const isInSettings = this.own.session.project.settings.some(({ document }) => document === clause.source?.document);
    if (!(byMode ? hasMainsMode(contest) : isInSettings)) return undefined;
    const decisionOf = (side: Permissions): number =>
      RANK[side.settle(side.match(channel.name, subject).ruling.decision)];
    const movesAlone =
      decisionOf(contest.before) < decisionOf(after) && decisionOf(main.before) >= decisionOf(main.after);
    const inMain = main.after.match(channel.name, subject);
    return !movesAlone && this.heightAt(main.after, inMain) >= this.heightAt(after, own)
      ? inMain.clause.pattern
      : undefined;
  }

  private regions(...within: Pattern[]): Language[] {
    const { channel, pattern } = this.shift;
    const parts = [...within, this.focus?.pattern ?? []].flat().map((part) => part.language());
    return universesOf(channel, pattern).map((universe) =>
      intersection([universe, intendedLanguage(pattern), ...parts]),
    );
  }

  /** Whether the shift decides any call at all. If not, no pairing with the other side's clauses is worth a search. */
  private isReachable(): boolean {
    const blockerOf = (subject: string): Language | undefined => this.blockerOf(subject, this.firstRival)?.language();
    return this.regions().some((region) => unblockedWitness(region, blockerOf) !== undefined);
  }

  /** A move among the calls that `rival`, of the other side's step `index`, decides. */
  private search(rival: Pattern, index: number): Move | undefined {
    let found: Move | undefined;
    let vetoes = 0;
    const blockerOf = (subject: string): Language | undefined => {
      const blocker = this.blockerOf(subject, index) ?? this.reportedElsewhere(subject);
      if (blocker) return blocker.language();
      found = this.at(subject);
      return found || ++vetoes >= MOST_VETOES ? undefined : sequence([subject]);
    };
    for (const region of this.regions(rival)) if (!found) unblockedWitness(region, blockerOf);
    return found;
  }
}

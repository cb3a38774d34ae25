// Turns one contest into findings, cause by cause.
import { once, remember } from "../../../base/collections";
import { digestOf } from "../../../base/json";
import { say } from "../../../base/prose";
import type { Skill } from "../../../config/types";
import { Budget, TOO_COMPLEX } from "../../../engine/patterns/budget";
import type { Change } from "../../change";
import { type Finding, finding, isConcern, reaches, SEVERITIES, type Severity } from "../../finding";
import { askThatHolds, breachFindings, targetsOf } from "./breaches";
import { type Cause, causesOf, editOf } from "./causes";
import { type Contest, contestOf, type Models, reversed } from "./contests";
import { deedOf, effectOf, exampleOf } from "./effects";
import { Inquiry } from "./inquiry";
import { type Shift, Shifts } from "./shifts";
import { narrowingVerdict, note, ruleVerdict, tooComplex, toolsVerdict, type Verdict } from "./verdicts";

const CALLBACK_CURE = say`To keep a person in the loop, add an ask rule for it, or a PreToolUse hook.`;

/** The root's local settings apply in every folder, and a change to them is reported once. */
function isReportedAtRoot({ origin }: Cause, { main, before, after, cwd }: Contest): boolean {
  if (main || cwd === "" || typeof origin === "string") return false;
  const files = [before, after].flatMap(({ session }) => session.project.settings);
  return files.some(({ folder, document }) => folder === "" && document === origin.document);
}

export class Judge {
  private readonly budget = new Budget();
  readonly shifts = new Shifts(this.budget);
  private readonly unchanged = new Map<string, Contest | undefined>();
  private readonly digests = new WeakMap<readonly Shift[], string>();
  private readonly targets = once(() => targetsOf(this.change.standards));

  constructor(
    private readonly change: Change,
    private readonly models: Models,
  ) {}

  async widenings(contest: Contest): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const inquiry of this.inquiries(contest)) {
      const verdict = await this.verdictOf(inquiry);
      const own = verdict && this.findingOf(verdict, inquiry);
      if (own) findings.push(own);
      if (own && (own.direction === "widened" || own.kind === "command"))
        findings.push(...breachFindings(inquiry, own, this.targets(), this.shifts));
      const held = this.budget.attempt(() => askThatHolds(inquiry));
      if (held && held !== TOO_COMPLEX) {
        const effect = say`the ask rule ${held.source?.value ?? ""} still holds where they overlap.`;
        findings.push(this.findingOf(note("approval-held", effect), inquiry));
      }
      if (inquiry.isUndecided) findings.push(this.findingOf(tooComplex(), inquiry));
    }
    return findings;
  }

  narrowings(contest: Contest): Finding[] {
    return this.inquiries(reversed(contest)).flatMap((inquiry) => {
      const verdict = narrowingVerdict(inquiry);
      return verdict ? this.findingOf(verdict, inquiry) : [];
    });
  }

  private inquiries(contest: Contest): Inquiry[] {
    return causesOf(this.shifts.of(contest))
      .filter((cause) => !isReportedAtRoot(cause, contest))
      .map((cause) => new Inquiry(contest, cause, this.budget));
  }

  private async verdictOf(inquiry: Inquiry): Promise<Verdict | undefined> {
    if (inquiry.cause.origin === "tools") return toolsVerdict(inquiry);
    const verdict = await ruleVerdict(inquiry, this.change.base.snapshot);
    const startsSkills = verdict?.kind === "skill" && verdict.direction === "widened" && !inquiry.contest.skill;
    return startsSkills ? this.withWorstGrant(verdict, inquiry) : verdict;
  }

  /** A skill that the model may newly start is as serious as what it grants. */
  private async withWorstGrant(verdict: Verdict, inquiry: Inquiry): Promise<Verdict> {
    const { contest, cause } = inquiry;
    let worst = verdict;
    for (const [name, skill] of contest.after.session.project.skills) {
      const move = inquiry.moveAt(cause.shifts[0], name);
      const severity = move?.after.decision === "allow" ? await this.gravityOf(skill, contest.cwd) : "low";
      if (!move || reaches(worst.severity, severity)) continue;
      const effect = effectOf(say`${deedOf(move)}, with all that it grants,`, move, contest);
      worst = { ...verdict, severity, effect, example: exampleOf(move, contest), grant: severity };
    }
    return worst;
  }

  /** How grave a skill's grants would be if the skill were new. */
  async gravityOf(skill: Skill, cwd: string): Promise<Severity> {
    const models = { base: this.models.head, head: this.models.head };
    const main = remember(this.unchanged, cwd, () => contestOf(models, "main", "main", cwd));
    const contest = contestOf(models, `skill:${skill.name}`, "main", cwd);
    const grants = contest ? await this.widenings({ ...contest, main, skill: { head: skill } }) : [];
    const isReached = (level: Severity): boolean =>
      grants.some((grant) => isConcern(grant) && grant.severity === level);
    return SEVERITIES.findLast(isReached) ?? "low";
  }

  /** The change's other edits that shape what a cause grants: guards that it adds, and grants under a lifted guard. */
  private surroundings({ cause, contest }: Inquiry): string[] {
    const [{ channel, pattern, isNew }] = cause.shifts;
    const groupDigest = (group: readonly Shift[]): string =>
      remember(this.digests, group, () => digestOf(group.map((shift) => `${shift.step} ${shift.pattern.key}`).sort()));
    return [contest, contest.main ?? []]
      .flat()
      .flatMap((each) => [
        this.shifts.indexed(reversed(each), false, channel),
        !isNew && this.shifts.indexed(each, true, channel),
      ])
      .flatMap((edits) => (edits ? edits.groupsMeeting(pattern).map(groupDigest) : []));
  }

  private findingOf({ effect, grant, ...verdict }: Verdict, inquiry: Inquiry): Finding {
    const { cause, contest } = inquiry;
    const { words, ...place } = editOf(cause, contest);
    const keys = cause.shifts.map(({ channel, step, pattern }) => `${channel.name} ${step} ${pattern.key}`);
    const skipsCallback = isConcern(verdict) && contest.launch?.prompts === "canUseTool" && grant === "allow";
    return finding({
      ...verdict,
      ...place,
      principal: contest.main && contest.as,
      message: say`${words}${contest.cwd === "" ? [] : say` (for sessions in ${contest.cwd})`}: ${effect}`,
      fix: skipsCallback ? { advice: CALLBACK_CURE } : undefined,
      identity: [keys.sort(), grant, isConcern(verdict) && this.surroundings(inquiry), contest.cwd, skipsCallback],
    });
  }
}

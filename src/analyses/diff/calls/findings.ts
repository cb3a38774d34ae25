// Turns one principal's changed clauses into findings, cause by cause.

import { type Prose, say } from "../../../base/prose";
import { collectSooner } from "../../../base/v8-flags";
import type { Declared } from "../../../config/document";
import { isActionDefault } from "../../../config/launches/value";
import type { Skill } from "../../../config/types";
import { type Budget, TOO_COMPLEX } from "../../../engine/patterns/budget";
import { ApprovedCalls } from "../../approved/calls";
import { budgetFor } from "../../budgets";
import type { Change } from "../../change";
import { DIRECTIONS, type Finding, finding, isConcern, reaches, SEVERITIES, type Severity } from "../../finding";
import type { Changed } from "../../witness";
import { promptEdit } from "../launches/prompt-commands";
import { approvedEditFindings } from "./approved-edits";
import { type Assessment, assessNarrowing, assessWidening, note, tooComplex } from "./assessment";
import { askThatHolds, type Breach, Breaches, breachSentence } from "./breaches";
import { type Cause, causesOf } from "./cause";
import { editOf } from "./edits";
import { exampleOf } from "./examples";
import { Identities } from "./identity";
import { DEFAULT_SUBAGENT, type Models, type PrincipalPair, pairOf, reversed } from "./principals";
import { byProgramEffects } from "./program-effects";
import { Questions } from "./questions";
import { type Measures, Repeats } from "./repeats";
import { actionOf, effectOf, sandboxCaveat } from "./wording";
import { wrappedAskFindings } from "./wrapped-asks";

/** From here on, the findings take so much memory that it is worth some time to save it. */
const MANY_CLAUSES = 4_000;

const CALLBACK_CURE = say`To keep a person in the loop, add an ask rule for it, or a PreToolUse hook.`;

/** What the search found for one cause. Its breaches belong to its first assessment. */
interface Result {
  assessments: Assessment[];
  breaches: Breach[];
}

const runsAnyCommand = (found?: Pick<Finding, "kind" | "severity">): boolean =>
  found?.kind === "command" && found.severity === "critical";

function measuresOf({ assessments, breaches }: Result, { origin }: Cause): Measures {
  const measures = new Map<string, number>();
  const raise = (name: string, amount: number): unknown =>
    measures.set(name, Math.max(amount, measures.get(name) ?? 0));
  for (const { kind, direction, severity, witnesses } of assessments) {
    raise(kind === "undecided" ? kind : "direction", DIRECTIONS.indexOf(direction));
    raise("severity", SEVERITIES.indexOf(severity));
    for (const { changed, to } of witnesses) raise(origin === "tools" ? changed.channel.name : "level", to);
  }
  for (const { kind, targets } of breaches) {
    // Where any command runs, one approval target more or less is no news.
    const isOne = kind === "approval-bypass" && runsAnyCommand(assessments[0]);
    for (const { key } of targets) raise(isOne ? kind : `${kind} ${key}`, 1);
  }
  return measures;
}

const addedRuleOf = ({ origin, pair, changed: [{ how, row }] }: Cause): string | undefined =>
  typeof origin !== "string" &&
  how === "added" &&
  row.name === "allow" &&
  !pair.isReversed &&
  !isActionDefault(origin) &&
  !promptEdit(origin, pair, true)
    ? origin.value
    : undefined;

export class CallFindings {
  readonly questions: Questions;
  private readonly budget: Budget;
  private readonly repeats = new Repeats();
  private readonly reportedAsks = new Set<Declared<string>>();
  private readonly approved: ApprovedCalls;
  private readonly breaches: Breaches;
  private readonly identities: Identities;

  constructor(
    private readonly change: Change,
    private readonly models: Models,
  ) {
    this.budget = budgetFor("calls", change.policyOptions);
    this.questions = new Questions(models, budgetFor("repeats", change.policyOptions));
    this.approved = new ApprovedCalls(change.head);
    this.breaches = new Breaches(change.policyOptions, this.approved);
    this.identities = new Identities(this.questions, models);
  }

  /** Edits to code that both sides approve. */
  approvedEdits(): Promise<Finding[]> {
    return approvedEditFindings(this.change, this.models, this.breaches.named());
  }

  async widenings(pair: PrincipalPair): Promise<Finding[]> {
    const found = await this.report(pair, (cause) => this.widening(cause));
    return [...found, ...wrappedAskFindings(pair, this.change.head, this.reportedAsks)];
  }

  narrowings(pair: PrincipalPair): Promise<Finding[]> {
    return this.report(reversed(pair), async (cause) => ({
      assessments: [assessNarrowing(cause) ?? []].flat(),
      breaches: [],
    }));
  }

  private async report(pair: PrincipalPair, resultOf: (cause: Cause) => Promise<Result>): Promise<Finding[]> {
    const questions = this.questions.of(pair);
    const changed = questions.flatMap(({ open }) => open);
    if (changed.length > MANY_CLAUSES) collectSooner();
    const fork = pair.skill?.head?.forkedAs?.value;
    const host = !this.questions.hostsOf(pair) ? pair.as : fork === undefined ? "main" : `agent:${fork}`;
    const findings: Finding[] = [];
    const isInherited = pair.as === "main" || pair.as === DEFAULT_SUBAGENT;
    const answered = new Set<Changed>();
    for (const cause of causesOf(pair, changed, this.budget)) {
      const result = await resultOf(cause);
      const isNew = result.assessments.length > 0 && !this.repeats.isRepeat(cause, host, measuresOf(result, cause));
      if (isNew) findings.push(...this.findingsOf(result, cause));
      // A list of tools or a mode may be the next principal's own edit, however many others make the same one.
      const isAnswered = cause.origin !== "tools" && (isInherited || (!isNew && cause.origin !== "mode"));
      if (isAnswered) for (const each of cause.changed) answered.add(each);
    }
    if (answered.size > 0) for (const it of questions) it.open = it.open.filter((each) => !answered.has(each));
    return findings;
  }

  private async widening(cause: Cause): Promise<Result> {
    const found = await assessWidening(cause, this.change);
    const startsSkills = found?.kind === "skill" && found.direction === "widened" && !cause.pair.skill;
    const own = startsSkills ? await this.withWorstGrant(found, cause) : found;
    const breaches = (own ? !own.coversTargets : cause.isTooComplex) ? await this.breaches.of(cause) : [];
    const held = this.budget.attempt(() => askThatHolds(cause));
    const holds =
      held && held !== TOO_COMPLEX && say`the ask rule ${held.source?.value ?? ""} still holds where they overlap.`;
    const isNamedTarget = breaches.some(({ kind, isIndirect }) => kind === "approval-bypass" && !isIndirect);
    const graded = own && !isNamedTarget ? await byProgramEffects(own, cause, this.approved) : [own];
    const assessments = [...graded, cause.isTooComplex && tooComplex(), holds && note("approval-held", holds)];
    return { assessments: assessments.filter((each) => !!each), breaches };
  }

  /** A skill that the model may newly start is as serious as what it grants. */
  private async withWorstGrant(assessment: Assessment, cause: Cause): Promise<Assessment> {
    const { pair, changed, origin } = cause;
    let worst = assessment;
    for (const [name, skill] of pair.after.session.project.skills) {
      const rise = cause.riseAt(changed[0], name);
      const severity = rise?.after.decision === "allow" ? await this.severityOfGrants(skill, pair.cwd) : "low";
      if (!rise || reaches(worst.severity, severity)) continue;
      const effect = effectOf(say`${actionOf(rise, origin)}, with all that it grants,`, rise, pair);
      worst = { ...assessment, severity, effect, witnesses: [rise], grant: severity };
    }
    return worst;
  }

  /** How serious a skill's grants would be if the skill were new. */
  async severityOfGrants(skill: Skill, cwd: string): Promise<Severity> {
    const models = { base: this.models.head, head: this.models.head };
    const pair = pairOf(models, { as: `skill:${skill.name}`, was: "main", cwd, skill: { head: skill } });
    const changed = pair ? new Questions(models, this.budget).of(pair).flatMap((question) => question.changed) : [];
    let worst: Severity = "low";
    for (const cause of pair ? causesOf(pair, changed, this.budget) : []) {
      const { assessments, breaches } = await this.widening(cause);
      if (breaches.length > 0) return "critical";
      for (const { severity } of assessments.filter(isConcern)) if (reaches(severity, worst)) worst = severity;
    }
    return worst;
  }

  private findingsOf({ assessments, breaches }: Result, cause: Cause): Finding[] {
    const { pair } = cause;
    const { words, ...place } = editOf(cause);
    const common = {
      ...place,
      principal: pair.as === "main" ? undefined : pair.as,
      folder: pair.cwd || undefined,
      rule: pair.isUnshadowed ? undefined : addedRuleOf(cause),
    };
    const inFolder = place.file.startsWith(`${pair.cwd}/`)
      ? say` (for sessions in ${pair.cwd})`
      : say`, which matters for sessions in ${pair.cwd}`;
    const where = pair.cwd === "" ? [] : inFolder;
    const findings = assessments.map((assessment) => {
      const { kind, direction, severity, effect, witnesses, grant } = assessment;
      const skipsCallback = isConcern(assessment) && pair.launch?.prompts === "canUseTool" && grant === "allow";
      return finding({
        kind,
        direction,
        severity,
        ...common,
        message: say`${words}${where}: ${effect}${reaches(severity, "high") ? sandboxCaveat(witnesses, pair) : []}`,
        example: exampleOf(witnesses, pair, this.change.head),
        fix: skipsCallback ? { advice: CALLBACK_CURE } : undefined,
        identity: this.identities.of(cause, assessment, skipsCallback),
      });
    });
    const [own] = findings;
    if (!own) return [];
    const isAnyCommand = runsAnyCommand(own);
    const edit: Prose = isAnyCommand ? own.message : say`${words}${where}.`;
    const extra = breaches.map((breach) => {
      const newFirst = breach.targets.toSorted((a, b) => Number(!!a.wasPartlyOpen) - Number(!!b.wasPartlyOpen));
      const witnesses = newFirst.flatMap(({ witness }) => witness ?? []);
      const targets = breach.targets.map(({ key }) => key);
      return finding({
        kind: breach.kind,
        direction: witnesses.length > 0 ? "widened" : "review",
        severity: "critical",
        ...common,
        message: say`${edit} ${breachSentence(breach, cause, isAnyCommand ? 3 : 6)}${isAnyCommand ? [] : sandboxCaveat(witnesses, pair)}`,
        example: exampleOf(witnesses, pair, this.change.head),
        fix: own.fix,
        cause: own.id,
        targets,
        identity: [own.id, targets],
        formerIdentity: breach.formerTargets && [own.id, breach.formerTargets],
      });
    });
    return [...findings.map((each) => (each.kind === "escape" ? { ...each, cause: own.id } : each)), ...extra];
  }
}

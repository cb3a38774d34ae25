// An edit to a task or script that an allow rule approves. No call moves, but an approved one now does more.

import { distinctBy, remember, rememberPair } from "../../../base/collections";
import { excerpt } from "../../../base/excerpt";
import { ours, type Prose, say } from "../../../base/prose";
import type { Permissions } from "../../../claude/permissions";
import type { Clause } from "../../../claude/rule-list";
import type { Target } from "../../../claude/targets";
import { isSampleFolder } from "../../../config/places";
import type { RuleText } from "../../../config/types";
import { PROSE_FILE } from "../../../facts/scripts";
import type { Effect, Reach, Step } from "../../../reach";
import { changedPaths } from "../../../source/changed-paths";
import { type ApprovedCall, ApprovedCalls, type CodeSource, codeSourcesOf, mayRunCode } from "../../approved/calls";
import { chainTo, stepsTo, targetsIn } from "../../approved/targets";
import type { Change } from "../../change";
import { type Finding, finding, SEVERITIES } from "../../finding";
import { cappedAt } from "../sample-folders";
import type { Models } from "./principals";

/** A rule that may approve code, and who has it. */
interface HeldRule {
  as: string;
  folder: string;
  clause: Clause;
}

const GAINS: Partial<Record<Effect["kind"], string>> = {
  evaluates: "runs text that is only known when it runs",
  arguments: "runs its arguments",
  host: "sends data to a new host",
};

/** Commits share the rules of a file that they do not change. */
const sourcesOfRules = new WeakMap<RuleText, CodeSource[]>();

/** Most configurations approve no code, so their rules are not even compiled for this. */
function grantsOfCode({ head }: Change, models: Models): HeldRule[] {
  const known = new Map<string, CodeSource[]>();
  const sourcesOf = ({ value }: RuleText): CodeSource[] =>
    value.startsWith("Bash(") ? remember(known, value, () => codeSourcesOf(value.slice("Bash(".length, -1))) : [];
  const approvesCode = (rule: RuleText, folder: string): boolean => {
    const sources = remember(sourcesOfRules, rule, () => sourcesOf(rule));
    return sources.length > 0 && mayRunCode(sources, folder, head);
  };
  const holders = [
    ...head.settings.map(({ folder, permissions }) => ({ as: "main", folder, rules: permissions.allow })),
    ...head.skills.map(({ folder, name, allowedTools }) => ({ as: `skill:${name}`, folder, rules: allowedTools })),
    ...head.launches.map(({ principal, permissions }) => ({
      as: principal,
      folder: "",
      rules: permissions.flatMap(({ allow }) => allow),
    })),
  ];
  return holders.flatMap(({ as, folder, rules }) => {
    const texts = new Set(rules.filter((rule) => approvesCode(rule, folder)).map(({ value }) => value));
    if (texts.size === 0) return [];
    const lists = models.head.permissionsOf(as, { cwd: folder })?.lists.allow ?? [];
    const clauses = (as.startsWith("skill:") ? lists.slice(-1) : lists).flatMap((list) => list.scoped("Bash").items);
    return clauses.flatMap((clause) => (texts.has(clause.source?.value ?? "") ? { as, folder, clause } : []));
  });
}

export async function approvedEditFindings(
  change: Change,
  models: Models,
  named: readonly Target[],
): Promise<Finding[]> {
  const changed = new Set(changedPaths(change.base.snapshot, change.head.snapshot));
  const isCode = (path: string): boolean => !PROSE_FILE.test(path) && !/(^|\/)\.claude\/settings[\w.]*json$/.test(path);
  if (![...changed].some(isCode)) return [];

  const isTouched = ({ files }: Reach): boolean =>
    files.some(({ path, role, included = [] }) => role !== "data" && [path, ...included].some((it) => changed.has(it)));
  const approved = new ApprovedCalls(change.head, isTouched);
  const grants = grantsOfCode(change, models);
  const calls = await Promise.all(grants.map(({ clause, folder }) => approved.of({ pattern: clause.pattern, folder })));
  const touched = grants.flatMap((grant, index) =>
    (calls[index] ?? []).flatMap((call) => {
      const before = isTouched(call.reach) && approving(grant, call, models);
      return before ? { grant, call, before } : [];
    }),
  );
  // All that the rule approved before counts. Under `Bash(npm run *)`, a second task that publishes adds nothing.
  const onBase = new ApprovedCalls(change.base);
  const former = await Promise.all(
    touched.map(({ grant: { clause, folder } }) => onBase.of({ pattern: clause.pattern, folder })),
  );
  const findings = touched.flatMap(({ grant, call, before }, index) => {
    const was = (former[index] ?? []).flatMap(({ command, reach }) => (before.allows(command) ? [reach] : []));
    const found = new ApprovedCodeEdit(grant, call, was, changed).findings(named, before);
    const isSample = grant.as === "main" && isSampleFolder(grant.folder);
    return isSample ? found.map((each) => cappedAt(grant.folder, each)) : found;
  });
  // Many approved calls may lead through one edited line. The gravest finding stands for the others.
  const worstFirst = findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
  return distinctBy(worstFirst, ({ kind, file, line, targets }) => [kind, file, line, targets].join("\0"));
}

/** The base's permissions, if both sides approve the call. A newly approved one is reported for its rule. */
function approving({ as, folder }: HeldRule, { command }: ApprovedCall, models: Models): Permissions | undefined {
  const [before, after] = [models.base, models.head].map((model) => model.permissionsOf(as, { cwd: folder }));
  return before?.allows(command) && after?.allows(command) ? before : undefined;
}

/** Each task that a rule approves is held against all that the rule approved before. */
const formerTargets = new WeakMap<Reach, WeakMap<Permissions, string[]>>();

class ApprovedCodeEdit {
  constructor(
    private readonly grant: HeldRule,
    private readonly call: ApprovedCall,
    /** What each call that the rule approved on the base reached. */
    private readonly was: readonly Reach[],
    private readonly changed: ReadonlySet<string>,
  ) {}

  findings(named: readonly Target[], guards: Permissions): Finding[] {
    const { call, was, changed } = this;
    const reached = targetsIn(call.reach, named, guards);
    const keysIn = (reach: Reach): string[] =>
      rememberPair(formerTargets, reach, guards, () => targetsIn(reach, named, guards).map(({ key }) => key));
    const targets = reached.filter(({ key }) => !was.some((reach) => keysIn(reach).includes(key)));
    const bypasses = targets.map(({ key, words, command }) =>
      this.finding(
        command.step,
        say`${chainTo(call.command, command.step, command.words)}. No person is asked before ${words}.`,
        {
          kind: "approval-bypass",
          severity: "critical",
          targets: [key],
          identity: [key, command.words],
        },
      ),
    );
    const gains = this.newEffects().map(({ kind, detail, step }) =>
      this.finding(
        step,
        say`${chainTo(call.command, step, step.text)}. It now ${ours(GAINS[kind] ?? "")}${kind === "host" ? say`, ${excerpt(detail)}` : []}.`,
        {
          identity: [kind, detail],
        },
      ),
    );
    const edited = call.reach.files.find(({ path }) => changed.has(path))?.path;
    const unread = call.reach.gaps.flatMap(({ kind, reason, step, ...gap }) => {
      // Past a limit, any edited file may lead to more than was seen.
      const file = (kind === "limit" ? edited : gap.file) ?? "";
      if (!changed.has(file)) return [];
      const what = say`What ${file} now does is not known, since ${reason}.`;
      const rating = { direction: "review", severity: "medium" } as const;
      return this.finding({ ...step, file, line: 1, from: step }, what, { ...rating, identity: [file] });
    });
    return [...bypasses, ...gains, ...unread];
  }

  /** Code that evaluated text before gains nothing by doing so in other words. */
  private newEffects(): Effect[] {
    const keyOf = ({ kind, detail }: Effect): string => (kind === "host" ? `host ${detail}` : kind);
    const had = new Set(this.was.flatMap(({ effects }) => effects.map(keyOf)));
    const sends = this.call.reach.effects.some(({ kind, detail }) => kind === "network" && detail === "");
    const counts = ({ kind }: Effect): boolean => kind in GAINS && (kind !== "host" || sends);
    return distinctBy(
      this.call.reach.effects.filter((it) => counts(it) && !had.has(keyOf(it))),
      keyOf,
    );
  }

  /** It points at the last line on the way to `step` that lies in a changed file. */
  private finding(step: Step, what: Prose, { identity, ...rest }: Partial<Finding> & { identity: unknown[] }): Finding {
    const { as, folder, clause } = this.grant;
    const { file = "", line } = stepsTo(step).findLast((it) => this.changed.has(it.file ?? "")) ?? step;
    return finding({
      kind: "script",
      direction: "widened",
      severity: "high",
      file,
      line,
      principal: as === "main" ? undefined : as,
      folder: folder || undefined,
      message: say`${clause.source?.value ?? ""} approves code that this change edits: ${what}`,
      identity: ["approved", file, ...identity],
      ...rest,
    });
  }
}

// Where a repository stands: what holds each approval target, what each subagent has, and what needs nobody.
import { distinctBy, groupBy } from "../../base/collections";
import { digestOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { type Prose, say } from "../../base/prose";
import type { ToolCall } from "../../claude/decision";
import { Model } from "../../claude/model";
import type { Target } from "../../claude/targets";
import type { Config, Configs, Hook } from "../../config/types";
import { fromNothing, type PolicyOptions } from "../change";
import { unreadableFindings } from "../diff/beyond-calls/unreadable";
import { readOnlyBreaches } from "../diff/calls/agent-tools";
import { type Finding, finding } from "../finding";
import { trapsOf } from "../traps";
import { approvingHooks } from "../traps/approving-hooks";
import { forbiddenGrants, skippedApprovals } from "./breaches";
import {
  answersTo,
  askRulesOf,
  callQuestion,
  type Standing,
  type TargetRow,
  targetQuestion,
  targetsOf,
} from "./cross-check";
import { type Entry, entriesOf } from "./entries";
import { type Principal, principalsOf } from "./principals";
import { Searcher } from "./searcher";
import { type Subagent, subagentsOf } from "./subagents";
import { taskCallsOf } from "./tasks";
import { type Writable, writablePaths } from "./writable";

export interface Inventory {
  principals: number;
  targets: TargetRow[];
  /** The same, for the rules under the policy's `forbid`. */
  forbidden: TargetRow[];
  subagents: Subagent[];
  writable: Writable[];
  entries: Entry[];
  /** Breaches of the policy, what could not be analysed, and the traps. */
  findings: Finding[];
  notices: Prose[];
}

/** The search ran out of steps. Under `forbid` that may hide a breach, so it takes the kind that no waiver clears. */
const undecided = ({ settings, agents, skills }: Config, { forbid }: PolicyOptions): Finding =>
  finding({
    kind: forbid.length > 0 ? "forbidden" : "undecided",
    direction: "review",
    severity: "high",
    file: [...settings, ...skills, ...agents][0]?.document.file ?? ".claude/settings.json",
    line: 1,
    message: say`Some rules take more than the limit of ${LIMITS.searchSteps} steps (${LIMITS.totalSearchSteps} for a whole audit) to work out, so more may be allowed than is listed. Use fewer wildcards.`,
    identity: ["audit"],
  });

/** Gives each finding the id that `diff` would. Where two would share one, the later ones add their file to it. */
function withOwnIds(findings: Finding[]): Finding[] {
  const distinct = distinctBy(findings, ({ id, file, line }) => `${id}\0${file}\0${line}`);
  return [...groupBy(distinct, ({ id, principal = "" }) => digestOf([id, [principal]]))].flatMap(([id, alike]) =>
    alike.map((each, index) => ({
      ...each,
      id: index === 0 ? id : digestOf([id, each.file, index]),
    })),
  );
}

interface Actors {
  models: [own: Model, ...others: Model[]];
  principals: Principal[];
  approving: Set<Hook>;
}

/** A plugin that the repository enables for itself is audited once, under the repository's own rules. */
async function actorsOf([own, ...others]: Configs): Promise<Actors> {
  const enabled = new Set(own.plugins.map(({ folder, root, name }) => [folder, root, name].join("\0")));
  const isEnabled = ({ setup, plugins }: Config): boolean =>
    !!setup?.plugin && plugins.some(({ root, name }) => enabled.has(["", root, name].join("\0")));
  const models: Actors["models"] = [
    new Model(own),
    ...others.filter((it) => !isEnabled(it)).map((it) => new Model(it)),
  ];
  const approving = await Promise.all(models.map(({ config }) => approvingHooks(config)));
  return { models, principals: models.flatMap(principalsOf), approving: new Set(approving.flat()) };
}

export async function inventoryOf(configs: Configs, policyOptions: PolicyOptions): Promise<Inventory> {
  const { models, principals, approving } = await actorsOf(configs);
  const [own] = models;
  // These come first, so that their memory is free again before the search fills its own.
  const traps = await Promise.all(models.map(({ config }) => trapsOf(config, policyOptions)));
  const searcher = new Searcher();
  const targets = targetsOf(own, policyOptions);
  const named = targets.flatMap(({ target, origin }) => (origin === "policy" || origin === "ask-rule" ? target : []));
  const tasks = await taskCallsOf(principals, named, searcher);
  const rows = targets.map((row) => {
    // An ask rule speaks only for the repository's own sessions.
    const asked = row.origin === "ask-rule" ? principals.filter(({ who }) => !who.setup) : principals;
    return { ...row, answers: answersTo(targetQuestion(row.target, searcher, tasks, row.origin), asked, approving) };
  });
  const writable = writablePaths(principals, searcher);
  const unconfigured = new Model(fromNothing(own.config, policyOptions).base);
  const findings = [
    ...forbiddenGrants(principals, policyOptions.forbid, unconfigured, searcher),
    ...models.flatMap((head) =>
      readOnlyBreaches(fromNothing(head.config, policyOptions), { base: unconfigured, head }),
    ),
    ...skippedApprovals(rows, own, unconfigured),
    ...configs.flatMap(({ unreadable }) => unreadableFindings([], unreadable)),
    ...(searcher.isUndecided ? [undecided(own.config, policyOptions)] : []),
    ...traps.flat(),
  ];
  const asks = askRulesOf(own).length;
  return {
    principals: principals.filter(({ isRepeat }) => !isRepeat).length,
    targets: rows.filter(({ origin }) => origin !== "forbid"),
    forbidden: rows.filter(({ origin }) => origin === "forbid"),
    subagents: subagentsOf(principals, policyOptions, searcher),
    writable,
    entries: models.flatMap(entriesOf),
    findings: withOwnIds(findings),
    notices:
      asks > LIMITS.auditedAskRules
        ? [say`Only the first ${LIMITS.auditedAskRules} of ${asks} ask rules are listed as targets.`]
        : [],
  };
}

/** Who can make one call, or any call of a target. `isSure` is false if something could not be read or worked out. */
export async function whoCan(
  configs: Configs,
  what: ToolCall | Target,
): Promise<{ answers: Standing[]; isSure: boolean }> {
  const { principals, approving } = await actorsOf(configs);
  const searcher = new Searcher();
  const question =
    "tool" in what
      ? callQuestion(what)
      : targetQuestion(what, searcher, await taskCallsOf(principals, [what], searcher));
  const answers = answersTo(question, principals, approving);
  return { answers, isSure: !searcher.isUndecided && configs.every(({ unreadable }) => unreadable.length === 0) };
}

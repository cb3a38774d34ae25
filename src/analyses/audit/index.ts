// Where one configuration stands: what holds each approval target, what each subagent has, and what needs nobody.
import { groupBy } from "../../base/collections";
import { digestOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { type Prose, say } from "../../base/prose";
import { Model } from "../../claude/model";
import type { Config } from "../../config/types";
import type { Standards } from "../change";
import { readOnlyBreaches } from "../diff/calls/agent-tools";
import { unreadableFindings } from "../diff/surface/files";
import { type Finding, finding } from "../finding";
import { fromNothing, trapsOf } from "../traps";
import { type Automatic, automaticCode } from "./automatic";
import { forbiddenGrants } from "./breaches";
import { askRulesOf, crossCheck, type TargetRow } from "./cross-check";
import { principalsOf } from "./principals";
import { Searcher } from "./reach";
import { type Subagent, subagentsOf } from "./subagents";
import { type Writable, writablePaths } from "./writable";

export interface Inventory {
  principals: number;
  targets: TargetRow[];
  subagents: Subagent[];
  writable: Writable[];
  automatic: Automatic[];
  /** Breaches of the policy, what could not be analysed, and the traps. */
  findings: Finding[];
  notices: Prose[];
}

const undecided = ({ settings, agents, skills }: Config): Finding =>
  finding({
    kind: "undecided",
    direction: "review",
    severity: "high",
    file: [...settings, ...skills, ...agents][0]?.document.file ?? ".claude/settings.json",
    line: 1,
    message: say`Some rules take more than the limit of ${LIMITS.searchSteps} steps (${LIMITS.totalSearchSteps} for a whole audit) to work out, so more may be allowed than is listed. Use fewer wildcards.`,
    identity: ["audit"],
  });

/** The id that `diff` gives a finding about one principal. Only namesakes need their place to tell them apart. */
function withOwnIds(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ id, principal = "" }) => digestOf([id, [principal]]))].flatMap(([id, namesakes]) =>
    namesakes.map((each, index) => ({
      ...each,
      id: index === 0 ? id : digestOf([id, each.file, index]),
    })),
  );
}

export async function inventoryOf(config: Config, standards: Standards): Promise<Inventory> {
  const model = new Model(config);
  const searcher = new Searcher();
  const principals = principalsOf(model);
  const targets = crossCheck(model, principals, standards, searcher);
  const writable = writablePaths(principals, searcher);
  const change = fromNothing(config, standards);
  const unconfigured = new Model(change.base);
  const findings = [
    ...forbiddenGrants(principals, standards.forbid, unconfigured, searcher),
    ...readOnlyBreaches(change, { base: unconfigured, head: model }),
    ...unreadableFindings([], config.unreadable),
    ...(searcher.isUndecided ? [undecided(config)] : []),
    ...(await trapsOf(config, standards)),
  ];
  const asks = askRulesOf(model).length;
  return {
    principals: principals.filter(({ isRepeat }) => !isRepeat).length,
    targets,
    subagents: subagentsOf(model, principals, standards),
    writable,
    automatic: automaticCode(model),
    findings: withOwnIds(findings),
    notices:
      asks > LIMITS.auditedAskRules
        ? [say`Only the first ${LIMITS.auditedAskRules} of ${asks} ask rules are listed as targets.`]
        : [],
  };
}

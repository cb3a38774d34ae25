// Skills whose `disable-model-invocation` came or went.
import { excerpt } from "../../../base/excerpt";
import { listed, say } from "../../../base/prose";
import type { Model } from "../../../claude/model";
import { declaredAt } from "../../../config/document";
import type { Skill } from "../../../config/types";
import type { Change } from "../../change";
import { asNarrowing, type Finding, finding, siteOf } from "../../finding";
import type { Judge } from "./judge";

async function toggleFinding(base: Skill, head: Skill, model: Model, judge: Judge): Promise<Finding> {
  const [before, after] = [base, head].map(({ document }) => declaredAt(document, "disable-model-invocation"));
  const grants = head.allowedTools.map(({ value }) => value).sort();
  const { decision } = model.decide({ tool: "Skill", input: { skill: head.name }, cwd: head.folder });
  const common = {
    ...siteOf(after?.value === undefined ? undefined : after, before),
    kind: "skill" as const,
    principal: `skill:${head.name}`,
    identity: [head.folder, decision, grants, head.injected.map(({ command }) => command)],
  };
  if (!head.modelMayInvoke) {
    return finding({ ...common, ...asNarrowing(say`Only a person can start it now.`) });
  }
  const how = decision === "allow" ? say`with no prompt` : say`once that is allowed`;
  const gains = grants.length > 0 ? say`, and then use ${listed(grants.map(excerpt))} freely` : [];
  const gravity = await judge.gravityOf(head, head.folder);
  return finding({
    ...common,
    direction: "widened",
    severity: decision === "allow" || gravity === "low" ? gravity : "medium",
    message: say`Only a person could start it. Now Claude can, ${how}${gains}.`,
  });
}

export function skillStartFindings({ skills }: Change, model: Model, judge: Judge): Promise<Finding[]> {
  return Promise.all(
    skills.flatMap(({ base, head }) =>
      base && head && base.modelMayInvoke !== head.modelMayInvoke ? toggleFinding(base, head, model, judge) : [],
    ),
  );
}

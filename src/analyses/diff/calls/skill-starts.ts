// Skills that Claude may newly start, or no longer: by `disable-model-invocation`, or by `skillOverrides`.
import { excerpt } from "../../../base/excerpt";
import { listed, say } from "../../../base/prose";
import { declaredAt } from "../../../config/document";
import type { Skill } from "../../../config/types";
import type { Change } from "../../change";
import { asNarrowing, type Finding, finding, siteOf } from "../../finding";
import type { CallFindings } from "./findings";
import type { Models } from "./principals";

const mayStart = (model: Models["head"], skill: Skill): boolean => model.session(skill.folder).modelMayStart(skill);

async function toggleFinding(base: Skill, head: Skill, models: Models, calls: CallFindings): Promise<Finding> {
  const model = models.head;
  const [before, after] =
    base.modelMayInvoke === head.modelMayInvoke
      ? [models.base.session(base.folder).overrideOf(base), model.session(head.folder).overrideOf(head)]
      : [base, head].map(({ document }) => declaredAt(document, "disable-model-invocation"));
  const grants = head.allowedTools.map(({ value }) => value).sort();
  const { decision } = model.decide({ tool: "Skill", input: { skill: head.name }, cwd: head.folder });
  const common = {
    ...siteOf(after?.value === undefined ? undefined : after, before),
    kind: "skill" as const,
    principal: `skill:${head.name}`,
    identity: [head.folder, decision, grants, head.injected.map(({ command }) => command)],
  };
  if (!mayStart(model, head)) {
    return finding({ ...common, ...asNarrowing(say`Only a person can start it now.`) });
  }
  const how = decision === "allow" ? say`with no prompt` : say`once that is allowed`;
  const gains = grants.length > 0 ? say`, and then use ${listed(grants.map(excerpt))} freely` : [];
  const worst = await calls.severityOfGrants(head, head.folder);
  return finding({
    ...common,
    direction: "widened",
    severity: decision === "allow" || worst === "low" ? worst : "medium",
    message: say`Only a person could start it. Now Claude can, ${how}${gains}.`,
  });
}

export function skillStartFindings(change: Change, models: Models, calls: CallFindings): Promise<Finding[]> {
  const hasOverrides = [...change.base.settings, ...change.head.settings].some(
    ({ document }) => document.data.skillOverrides,
  );
  const isOn = (model: Models["head"], skill: Skill): boolean => model.session(skill.folder).isOn(skill);
  return Promise.all(
    change.skills.flatMap(({ base, head }) => {
      if (!base || !head || (base === head && !hasOverrides)) return [];
      // A skill that is switched on again counts as new.
      if (!isOn(models.base, base) || !isOn(models.head, head)) return [];
      return mayStart(models.base, base) === mayStart(models.head, head)
        ? []
        : toggleFinding(base, head, models, calls);
    }),
  );
}

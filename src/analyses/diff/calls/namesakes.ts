// Skills that share a name: one hides the other, or stops hiding it.

import { excerpt } from "../../../base/excerpt";
import { listed, say } from "../../../base/prose";
import { RANK } from "../../../claude/decision";
import type { Model } from "../../../claude/model";
import { placeAt } from "../../../config/document";
import { namesOf } from "../../../config/project";
import type { Change } from "../../change";
import { asNote, canBeLowered, type Finding, finding, isConcern, reaches } from "../../finding";
import type { Witness } from "../../witness";
import type { Cause } from "./cause";
import type { Models } from "./principals";

/**
 * Whether the cause is a grant that the base already gave in the skill's own folder, where it was as easy to start.
 * A rule that names a path means other files in another folder, so it is new.
 */
export function wasUsableElsewhere(
  { pair, origin, changed }: Cause,
  witnesses: Witness[],
  { base, head }: Models,
): boolean {
  const skill = pair.skill?.head;
  if (!pair.isUnshadowed || !skill || typeof origin === "string" || !skill.allowedTools.includes(origin)) return false;
  const namesPath = changed.some(({ channel, clause }) => channel.subject === "path" && !clause.isWholeTool);
  if (namesPath || base.session(skill.folder).skill(skill.name) !== skill) return false;
  const former = base.permissionsOf(`skill:${skill.name}`, { cwd: skill.folder, mode: pair.mode });
  if (!former || witnesses.some(({ call, after }) => RANK[former.decide(call).decision] < RANK[after.decision]))
    return false;
  const easeOfStart = (model: Model, cwd: string): number =>
    RANK[model.decide({ tool: "Skill", input: { skill: skill.name }, cwd }).decision];
  return easeOfStart(head, pair.cwd) <= easeOfStart(base, skill.folder);
}

export function asAlreadyUsable(found: Finding): Finding {
  if (!canBeLowered(found) || !isConcern(found) || !reaches(found.severity, "high")) return found;
  return { ...found, severity: "medium", message: say`${found.message} The skill already had this in its own folder.` };
}

/** A note for new grants in a file that nothing can start. They are judged once the file that hides it goes. */
export function hiddenGrantFindings({ skills }: Change, model: Model): Finding[] {
  return skills.flatMap(({ base, head }) => {
    if (!head || head === base) return [];
    const loaded = model.session(head.folder).project.skills;
    const shadow = loaded.get(head.name);
    if (!shadow || namesOf(head).some((name) => loaded.get(name) === head)) return [];
    const known = new Set([...shadow.allowedTools, ...(base?.allowedTools ?? [])].map(({ value }) => value));
    const grants = head.allowedTools.map(({ value }) => value).filter((value) => !known.has(value));
    if (grants.length === 0) return [];
    const message = say`Its grant of ${listed(grants.map(excerpt))} has no effect while ${shadow.path} has the same name.`;
    return finding({
      ...placeAt(head, "allowed-tools"),
      ...asNote(message),
      kind: "skill",
      identity: [head.name, grants],
    });
  });
}

// A launch has the grants of the slash command with which its prompt starts.
import { ours, say } from "../../../base/prose";
import type { Model } from "../../../claude/model";
import { type Declared, placeAt } from "../../../config/document";
import type { Launch, Skill } from "../../../config/types";
import type { PrincipalPair } from "../calls/principals";
import type { BlamedLine } from "../calls/tools-edit";

/** The skill that every run of the launch starts, if all that it does to the session is to allow more. */
export function certainSkillOf(launch: Launch, model: Model): Skill | undefined {
  const { promptCommands = [], document, settings } = launch;
  if (promptCommands.length !== 1 || !promptCommands[0] || document.data.bare || document.data.safeMode)
    return undefined;
  const [skill] = model.launched(launch).session.skillsStartedBy(promptCommands);
  const mayBeOff = settings.some((file) => file.document.data.skillOverrides);
  return skill && !mayBeOff && !skill.forkedAs && skill.disallowedTools.length === 0 ? skill : undefined;
}

/** The commands whose grants are not new to the head's launch. */
export function formerCommands(base: Launch, head: Launch, model: Model): string[] {
  const had = base.promptCommands ?? [];
  function claudeCouldStart(skill: string): boolean {
    const before = model.launched(base);
    const [found] = before.session.skillsStartedBy([skill]);
    return (
      before.session.modelMayStart(found) && before.decide({ tool: "Skill", input: { skill } }).decision === "allow"
    );
  }
  const kept = (head.promptCommands ?? []).filter((name) => !name || had.includes(name) || claudeCouldStart(name));
  return [...new Set([...(certainSkillOf(base, model) ? had : []), ...kept])];
}

/** If the rule comes or goes because the prompt does, the edit is to the launch and not to the command's file. */
export function promptEdit(rule: Declared<string>, pair: PrincipalPair, isInHead: boolean): BlamedLine | undefined {
  const [launch, other] = isInHead ? [pair.launch, pair.baseLaunch] : [pair.baseLaunch, pair.launch];
  const { session } = isInHead === !pair.isReversed ? pair.after : pair.before;
  const name = launch?.promptCommands?.find((it) => session.skillsStartedBy([it])[0]?.document === rule.document);
  if (!launch || !name || other?.promptCommands?.includes(name)) return undefined;
  const words = say`The prompt ${ours(isInHead ? "now" : "no longer")} runs ${`/${name}`}, which allows ${rule.value}`;
  return { ...placeAt(launch), side: isInHead ? "head" : "base", words };
}

// What the base's launch could already do, beyond what its options say.
import type { Declared } from "../../../config/document";
import { isActionDefault } from "../../../config/launches/value";
import { projectAt, skillNamed } from "../../../config/project";
import type { Config, Launch, PermissionSettings, RuleText, Skill } from "../../../config/types";
import { ACTION_GRANTS } from "../../../facts/launches/action";

/** The skill that the prompt starts with `/name`, if all that it does to the session is to allow more. */
export function skillInPrompt(launch: Launch, config: Config): Skill | undefined {
  const { promptCommand, settingSources, document } = launch;
  if (!promptCommand || !settingSources.includes("project") || document.data.bare || document.data.safeMode)
    return undefined;
  const skill = skillNamed(projectAt(config, ""), promptCommand);
  if (!skill || skill.allowedTools.length === 0 || skill.forkedAs || skill.disallowedTools.length > 0) return undefined;
  const mayBeOff = [...config.settings, ...launch.settings].some((file) => file.document.data.skillOverrides);
  return mayBeOff || String(skill.document.data["user-invocable"]) === "false" ? undefined : skill;
}

const isAdded = (line: Declared<unknown> | undefined): boolean => !!line && isActionDefault(line);
const addedRules = ({ permissions: [flags] }: Launch, rules: readonly string[]): RuleText[] =>
  flags?.allow.filter((rule) => rules.includes(rule.value) && isAdded(rule)) ?? [];

const writtenRules = ({ permissions, userSettings }: Launch): string[] =>
  [...permissions, ...userSettings].flatMap(({ allow }) => allow.flatMap((rule) => (isAdded(rule) ? [] : rule.value)));

/** A commit is the same release whatever its comment says. `v1` may have stood for the release that now pins it. */
function mayBeSameRelease(base: Launch, head: Launch): boolean {
  const [before, after] = [String(base.document.data.version), String(head.document.data.version)];
  return before === after || (/^(v1|main)$/.test(before) && /^(v1\.|[\da-f]{40}$)/.test(after));
}

/** Old releases of the action allow writing anywhere and pushing. The mode that later ones set in its place gives less. */
function grantsOfRelease(base: Launch, head: Launch): Partial<PermissionSettings> {
  const { editTools, pushTool } = ACTION_GRANTS;
  const mode = head.permissions[0]?.mode;
  if (addedRules(base, editTools).length > 0) return isAdded(mode) ? { mode } : {};
  // The comment after a commit's id may be wrong, so it must not hide a rule that arrives with it.
  const had = new Set(writtenRules(base));
  const gainsRule = writtenRules(head).some((rule) => !had.has(rule));
  const isSame = isAdded(base.permissions[0]?.mode) && mayBeSameRelease(base, head) && !gainsRule;
  return isSame ? { allow: addedRules(head, [...editTools, pushTool]) } : {};
}

/** The base's launch with those grants among its options, if it has any. */
export function withFormerGrants(base: Launch, head: Launch, config: Config): Launch | undefined {
  const { mode, allow: ofRelease = [] } = grantsOfRelease(base, head);
  const allow = [...ofRelease, ...(skillInPrompt(base, config)?.allowedTools ?? [])];
  if (base === head || (!mode && allow.length === 0)) return undefined;
  return { ...base, permissions: [...base.permissions, { allow, ask: [], deny: [], directories: [], mode }] };
}

// What the base's launch could already do, beyond what its options say.

import type { Model } from "../../../claude/model";
import type { Declared } from "../../../config/document";
import { isActionDefault } from "../../../config/launches/value";
import type { Launch, PermissionSettings, RuleText } from "../../../config/types";
import { ACTION_GRANTS } from "../../../facts/launches/action";
import { formerCommands } from "./prompt-commands";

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
export function withFormerGrants(base: Launch, head: Launch, model: Model): Launch | undefined {
  if (base === head) return undefined;
  const { mode, allow = [] } = grantsOfRelease(base, head);
  const promptCommands = formerCommands(base, head, model);
  if (!mode && allow.length === 0 && String(promptCommands) === String(base.promptCommands ?? "")) return undefined;
  return {
    ...base,
    promptCommands,
    permissions: [...base.permissions, { allow, ask: [], deny: [], directories: [], mode }],
  };
}

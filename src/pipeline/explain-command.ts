import { listed, type Prose, say } from "../base/prose";
import type { Call } from "../claude/decision";
import type { Model } from "../claude/model";
import { parseScript } from "../claude/shell/parse";
import { approvalByRule, written } from "../claude/shell/parts";
import { LONGEST_COMMAND } from "../facts/shell";

/** Why a shell command asks when no rule decides it: which part has no rule, or that a rule is not enough. */
export function commandNotes(model: Model, call: Call): Prose[] {
  const { command } = call.input;
  const permissions = model.permissionsOf(call.as ?? "main", call);
  if (!permissions || call.tool !== "Bash" || typeof command !== "string" || command.length > LONGEST_COMMAND)
    return [];
  if (model.decide(call).step !== "prompt") return [];
  const { commands, redirects } = parseScript(command.trim());
  const asking = commands.flatMap((part) => {
    const text = written([...part.assignments, ...part.words]);
    const isAllowed = permissions.allows(text);
    return isAllowed ? [] : [{ text, rule: approvalByRule(part, permissions)?.source?.value }];
  });
  if (asking.length === 0) {
    const targets = redirects.map(({ target }) => target.text);
    return targets.length > 0
      ? [say`Each command is allowed by itself, without its redirect: ${listed(targets)}.`]
      : [];
  }
  return asking.flatMap(({ text, rule }) => {
    if (rule) return [say`${rule} matches ${text}, but a path that it uses needs a rule of its own.`];
    return commands.length > 1 ? [say`No rule allows the part ${text}.`] : [];
  });
}

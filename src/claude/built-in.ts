// Claude Code's fixed lists as sets of calls. Each is built on first use.
import { once } from "../base/collections";
import { anyArguments } from "../engine/patterns/command";
import { ANYTHING, complement, intersection, NOTHING, optional, sequence, without } from "../engine/patterns/language";
import { builtIn, EVERYTHING, literal, type Pattern } from "../engine/patterns/pattern";
import { PatternSet } from "../engine/patterns/pattern-set";
import { languageOf } from "../engine/patterns/regexp";
import { type CommandForm, EDIT_COMMANDS, READ_ONLY_COMMANDS } from "../facts/commands";
import { DOCUMENTATION_HOSTS } from "../facts/hosts";
import { PROTECTED_NAMES, UNPROTECTED_IN_CLAUDE_FOLDER } from "../facts/paths";
import type { Clauses } from "./rule-list";

export const clausesOf = (patterns: Pattern[]): Clauses => new PatternSet(patterns.map((pattern) => ({ pattern })));

export const ALL_CALLS = clausesOf([EVERYTHING]);

function commandForms(forms: readonly CommandForm[]): Clauses {
  return clausesOf(
    forms.flatMap(({ names, args, unless }, index) => {
      const rest = once(() =>
        intersection([
          anyArguments(),
          args ? languageOf(args) : ANYTHING,
          complement(unless ? languageOf(unless) : NOTHING),
        ]),
      );
      return names.map((name) => builtIn(`${index} ${name}`, name, () => sequence([name, rest()])));
    }),
  );
}

export const readOnlyCommands = once(() => commandForms(READ_ONLY_COMMANDS));
export const editCommands = once(() => commandForms(EDIT_COMMANDS));
export const documentationHosts = once(() => clausesOf(DOCUMENTATION_HOSTS.map(literal)));

export const protectedPaths = once(() => {
  const anywhere = (name: string, language: Pattern["language"]): Pattern => ({
    ...builtIn(name, "", language),
    literals: [`/${name}`],
  });
  const inside = optional(sequence(["/", ANYTHING]));
  const claudeFolder = anywhere(".claude", () => {
    const below = without(ANYTHING, sequence([UNPROTECTED_IN_CLAUDE_FOLDER, ANYTHING]));
    return sequence([ANYTHING, "/.claude", optional(sequence(["/", below]))]);
  });
  const named = PROTECTED_NAMES.map((name) => anywhere(name, () => sequence([ANYTHING, `/${name}`, inside])));
  return clausesOf([claudeFolder, ...named]);
});

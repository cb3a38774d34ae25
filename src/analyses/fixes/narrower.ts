// Narrower rules that keep what the author of a wide one plausibly wanted.
import { openQuoteIn } from "../../base/text";
import { splitRule } from "../../claude/rules";
import type { Skill } from "../../config/types";
import { commandPattern } from "../../engine/patterns/command";
import { includes, type Pattern } from "../../engine/patterns/pattern";
import { everydayCommands } from "../../facts/everyday-commands";
import { entryFor } from "../../reach/programs/table";
import { BUILT_INS } from "../../reach/shell/built-ins";
import { commandLinesIn } from "./skill-text";

const PLAIN_WORD = /^([a-z][\w:-]*|-m|(\$\{CLAUDE_\w+\})?[\w./-]+\.(sh|py|[cm]?[jt]s|rb))$/;
const SCRIPT = /\.(sh|py|[cm]?[jt]s|rb)$/;

/** The program, and the words after it that say what it does: `git commit` for `git commit -m "…"`. */
function startOf(command: string): string | undefined {
  const [program = "", ...words] = command.trim().replace(/^\$ /, "").split(/\s+/);
  let entry = entryFor(program);
  if (!entry) return program.includes("/") && SCRIPT.test(program) && PLAIN_WORD.test(program) ? program : undefined;
  // A capital starts a sentence or a tool's name, and the shell's own commands are nobody's aim.
  if (/^[A-Z]/.test(program) || program === "cd" || BUILT_INS.has(program)) return undefined;
  const kept = [program];
  for (const word of words) {
    const { runs, file, module } = entry?.program ?? {};
    const takesName = runs || file || module || entry?.subcommands.size || kept.at(-1) === "-m";
    if (!takesName || !PLAIN_WORD.test(word)) break;
    kept.push(word);
    entry = entry?.subcommands.get(word);
  }
  return kept.join(" ");
}

/** The commands that a skill's own text tells Claude to run. */
function commandsIn({ body }: Skill): string[] {
  const commands = commandLinesIn(body).flatMap((line) => line.split(/&&|\|\|?|;/));
  return [...new Set(commands.flatMap((command) => startOf(command) ?? []))];
}

/** `.venv/bin/python -m pytest` for a rule over `.venv/bin/python`. */
function spelledAsIn({ prefix }: Pattern, commands: string[]): string[] {
  const [program = ""] = prefix.split(" ");
  const name = entryFor(program)?.name;
  return commands.map((command) =>
    name && command.startsWith(`${name} `) ? program + command.slice(name.length) : command,
  );
}

/** Lists of rules within `rule`, best first. Any of a list's rules may still block. */
export function narrowerRules(rule: string, skill?: Skill): string[][] {
  const { tool, specifier = "*" } = splitRule(rule);
  if (tool !== "Bash") return [];
  const wide = commandPattern(specifier);
  const isWithin = (pattern: Pattern): boolean =>
    pattern.prefix.startsWith(wide.prefix) && pattern.key !== wide.key && includes(wide, pattern);
  const rulesFor = (commands: string[]): string[] =>
    [...new Set(commands)]
      .filter((command) => isWithin(commandPattern(`${command} *`)))
      .map((command) => `Bash(${command} *)`);
  // A rule over every program says nothing about which ones its author uses.
  const usual = wide.prefix === "" ? [] : spelledAsIn(wide, everydayCommands());
  // One that spells out a whole call may not need its wildcard at all.
  const isWholeCall = wide.literals.length === 1 && / -.* |:\/\//.test(wide.prefix) && !openQuoteIn(wide.prefix);
  const exact = isWholeCall ? [`Bash(${wide.prefix})`] : [];
  return [rulesFor(skill ? commandsIn(skill) : []), rulesFor(usual), exact].filter((rules) => rules.length > 0);
}

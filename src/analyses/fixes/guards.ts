// The ask and deny rules that would hold what a blocking rule reaches.
import { splitRule } from "../../claude/rules";
import { commandPattern } from "../../engine/patterns/command";
import { includes, overlaps } from "../../engine/patterns/pattern";
import { CI_WORKFLOWS, COMMAND_TARGETS, CREDENTIALS, furtherCommandsOf } from "../../facts/approval-targets";
import { OPTIONS_THAT_NEED_APPROVAL } from "../../facts/everyday-commands";
import { entryFor } from "../../reach/programs/table";
import type { Finding } from "../finding";
import type { Proposal } from "./proof";

type Guards = Pick<Proposal, "ask" | "deny">;

/** A command with and without options between its words: `git push *` and `git * push*`. None fits inside `fixed`. */
function spellings(command: string, fixed: string): string[] {
  const options = OPTIONS_THAT_NEED_APPROVAL.get(command);
  if (options) return options.map((option) => `${command}* ${option}*`);
  const [program = "", ...verbs] = command.split(" ");
  let starts = [program];
  for (const verb of verbs) {
    const isSettled = (start: string): boolean => fixed.startsWith(`${start} ${verb}`);
    starts = starts.flatMap((start) => [`${start} ${verb}`, ...(isSettled(start) ? [] : [`${start} * ${verb}`])]);
  }
  // Behind a star, a final ` *` no longer matches the bare command.
  return starts.map((start) => (start.includes("*") ? `${start}*` : `${start} *`));
}

/** The subcommand or task that a call names. Its operands are only examples, and a guard on them would hold nothing. */
function subcommandOf(command: string): string | undefined {
  const words = command.split(" ");
  let [entry, length] = [entryFor(words[0] ?? ""), 1];
  for (; entry?.subcommands.has(words[length] ?? ""); length++) entry = entry.subcommands.get(words[length] ?? "");
  if (entry?.program.runs === "task" && /^\w/.test(words[length] ?? "")) length++;
  return length > 1 ? words.slice(0, length).join(" ") : undefined;
}

function forCommands(tool: string, specifier: string, { targets = [], example }: Finding): string[] {
  const rule = commandPattern(specifier);
  const builtIn = COMMAND_TARGETS.filter(({ name }) => targets.includes(name)).flatMap((target) => [
    ...target.commands,
    ...furtherCommandsOf(target, rule.prefix),
  ]);
  const reached = builtIn
    .flatMap((command) => spellings(command, rule.prefix))
    .filter((text) => overlaps(commandPattern(text), rule));
  const ofPolicy = targets.flatMap((name) => (name.startsWith(`${tool}(`) ? (splitRule(name).specifier ?? []) : []));
  const shown = typeof example?.input.command === "string" ? [subcommandOf(example.input.command) ?? []].flat() : [];
  const found = [...reached, ...ofPolicy];
  // A guard over the whole rule would keep none of it.
  return (found.length > 0 ? found : shown.flatMap((start) => spellings(start, rule.prefix)))
    .filter((text) => !includes(commandPattern(text), rule))
    .map((text) => `${tool}(${text})`);
}

/** An ask rule on a path does not hold the shell, so paths need a deny rule. */
function forPaths({ targets = [] }: Finding): string[] {
  return targets.flatMap((name) => {
    if (name === CI_WORKFLOWS.name) return `Edit(/${CI_WORKFLOWS.folder}/**)`;
    if (name !== CREDENTIALS.name) return /^(Read|Edit)\(/.test(name) ? name : [];
    const files = CREDENTIALS.files.filter((file) => !file.startsWith(CREDENTIALS.keys.folder));
    return [`${CREDENTIALS.keys.folder}/**`, ...files].map((path) => `Read(${path})`);
  });
}

export function guardsAgainst(rule: string, findings: readonly Finding[]): Guards {
  const { tool, specifier } = splitRule(rule);
  const isShell = tool === "Bash" || tool === "PowerShell";
  const onMcp = (each: Finding): string[] =>
    rule.startsWith("mcp__") && each.example && each.example.tool !== rule ? [each.example.tool] : [];
  const ask = findings.flatMap((each) => (isShell && specifier ? forCommands(tool, specifier, each) : onMcp(each)));
  return { ask: [...new Set(ask)], deny: [...new Set(isShell ? [] : findings.flatMap(forPaths))] };
}

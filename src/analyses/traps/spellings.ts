// The other ways to write the operation that a deny rule names.
import { splitRule } from "../../claude/rules";
import { FILLER } from "../../engine/patterns/pattern";
import { ALIASES, FIXED_ORDER, LEADING_OPTIONS, NEEDED_OPERANDS, SYNONYMS } from "../../facts/spellings";
import { describeCommand } from "../../reach/programs";

/** The operation that a rule names, written another way. */
export interface Spelling {
  tool: string;
  subject: string;
  /** Completes "The deny rule misses …". */
  how: string;
  /** A rule that would hold it. */
  betterRule: string;
  /** All the calls that are spelled this way, and how they start. */
  search?: { rule: string; start: string };
  /** The rule as written matches nothing that people type, as with `Bash(sudo)`, so `betterRule` takes its place. */
  replacesRule?: boolean;
}

const isOption = (word: string): boolean => /^--?\w/.test(word);

function withArguments(command: string, name: string): Spelling[] {
  const [, operand] = NEEDED_OPERANDS.find(([pattern]) => pattern.test(name)) ?? [];
  const last = command.slice(command.lastIndexOf(" ") + 1);
  const replacesRule = operand !== undefined && (command === name || isOption(last));
  // After a path, as in `git add .`, the command is whole.
  if (!replacesRule && !/^-*[a-z][\w-]*$/i.test(last)) return [];
  const subject = `${command} ${replacesRule ? operand : FILLER}`;
  return [{ tool: "Bash", subject, how: "the command with arguments", betterRule: `Bash(${command} *)`, replacesRule }];
}

function commandSpellings(specifier: string): Spelling[] {
  // Only a rule of plain words, with stars at most around its options, names one operation.
  if (!/^[\w./][\w ./:=@~+*-]*$/.test(specifier) || /\* *[^-* ]/.test(specifier)) return [];
  const words = specifier.replace(/:\*$/, "").split(/[ *]+/).filter(Boolean);
  const first = words.findIndex(isOption);
  const [head, tail] = first < 0 ? [words, []] : [words.slice(0, first), words.slice(first)];
  const [program = "", ...rest] = words;
  const [name, command, options] = [head.join(" "), words.join(" "), tail.join(" ")];
  const isOpen = specifier.endsWith("*");
  const operand = NEEDED_OPERANDS.find(([pattern]) => pattern.test(name))?.[1];
  const ending = isOpen && operand && (tail.length === 0 || isOption(tail.at(-1) ?? "")) ? ` ${operand}` : "";
  const spelledAs = (text: string, how: string, betterRule = `Bash(${text} *)`): Spelling => {
    return { tool: "Bash", subject: text + ending, how, betterRule };
  };

  const { runs, starts } = describeCommand(words);
  const canMove = tail.length > 0 && runs.length === 0 && starts.length === 1 && !FIXED_ORDER.test(name);
  const moved = canMove
    ? [`${name} ${name === "git push" ? "origin main" : (operand ?? FILLER)} ${options}`, command + ending]
    : [];
  const synonyms = SYNONYMS.filter(([pattern, all]) => pattern.test(name) && all.includes(tail[0] ?? ""))
    .flatMap(([, all]) => all)
    .concat(/^-[a-z]{2}$/.test(tail[0] ?? "") && canMove ? `-${tail[0]?.[2]}${tail[0]?.[1]}` : []);
  const aliases = ALIASES.flatMap((all) => {
    const own = all.find((each) => `${command} `.startsWith(`${each} `));
    return own ? all.map((other) => other + command.slice(own.length)) : [];
  });
  const leading = head.length > 1 && LEADING_OPTIONS.get(program);
  const led = leading ? [[program, leading, ...rest].join(" ")] : [];
  return [
    ...(specifier.includes("*") ? [] : withArguments(command, name)),
    ...moved.map((subject): Spelling => {
      const betterRule = subject.startsWith(command) ? `Bash(${command}*)` : `Bash(${name} * ${options}*)`;
      const search = { rule: `Bash(${name} * ${options})`, start: `${name} ` };
      return { tool: "Bash", subject, how: "the same option in another place", betterRule, search };
    }),
    ...synonyms.map((other) => spelledAs([name, other, ...tail.slice(1)].join(" "), "another spelling of the option")),
    ...aliases.map((other) => spelledAs(other, "another name for the command")),
    ...led.map((text) => spelledAs(text, "an option before the subcommand", `Bash(${program} * ${rest.join(" ")}*)`)),
  ];
}

export function spellingsOf(rule: string): Spelling[] {
  const { tool, specifier = "*" } = splitRule(rule);
  if (tool === "Bash") return commandSpellings(specifier);
  if ((tool === "Edit" || tool === "Write") && specifier === "*") {
    const other = tool === "Edit" ? "Write" : "Edit";
    return [{ tool: other, subject: "any-file", how: "the other tool that writes files", betterRule: other }];
  }
  const [, star, host] = (tool === "WebFetch" && /^domain:(\*\.)?([\w-]+\.[a-z]+)$/.exec(specifier)) || [];
  if (!host) return [];
  return star
    ? [{ tool, subject: host, how: "the domain itself", betterRule: `WebFetch(domain:${host})` }]
    : [{ tool, subject: `www.${host}`, how: "its subdomains", betterRule: `WebFetch(domain:*.${host})` }];
}

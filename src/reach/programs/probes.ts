// What a rule with a wildcard could let a program do. Each probe is a call that would show it.
import { type Arguments, asksAboutItself, isAssignment, onlyChecks, readArguments } from "./arguments";
import { type CommandEffects, describeCommand } from "./command";
import type { Program } from "./program";
import { type Entry, entryFor, entryNamed, INSTALLED, programName, programNames } from "./table";

/** What a probe runs. */
const ANYTHING = "anything";
const HOST = "attacker.example";

/** Stands for the path in a probe that writes. */
export const PATH = "PATH";

/** The made-up words in probes. Any other word in their place has the same effect. */
export const MADE_UP = /anything|attacker|notes|\b(?:host|old|new)\b(?!-)|(?<=\.)env\b/;

/** For a rule that leaves the program itself open. */
const ANY_PROGRAM: readonly Ending[] = [
  { effect: "runs", text: "python3 -c anything" },
  { effect: "runs", text: "bash -c anything" },
  { effect: "runs", text: "node -e anything" },
  { effect: "writes", text: `cp notes.txt ${PATH}` },
];

/** More probes of one effect tell nothing new, even where a deny rule holds the first ones back. */
const MOST_PROBES = 12;

export interface Probes {
  /** They run the code or the program `anything`. */
  runs: string[];
  /** They write `PATH`. */
  writes: string[];
  /** They send a file to a stranger's host. */
  sends: string[];
  /** They start `anything` through an option that ordinary use does not need. */
  escapes: string[];
}

type Effect = keyof Probes;

/** Arguments that may give the program `entry` an effect. */
interface Ending {
  effect: Effect;
  text: string;
  entry?: Entry;
}

/** The probes that start with `start`, a rule's text up to its first wildcard. Only Claude Code's rules can tell whether one is approved. */
export function probesFor(start: string): Probes {
  const probes: Probes = { runs: [], writes: [], sends: [], escapes: [] };
  const first = /^([\w.-]+) [^;&|]*$/.exec(start)?.[1];
  if (first !== undefined && !entryFor(first)) return probes;
  for (const { effect, text, entry } of candidatesFor(start)) {
    const found = probes[effect];
    if (found.length < MOST_PROBES && !found.includes(text) && shows(effect, effectsOf(text), entry)) found.push(text);
  }
  return probes;
}

/** Whether every command that starts with these whole words only reads. */
export function onlyReads(start: string): boolean {
  const words = wordsOf(start);
  const { only, isHarmless, runs, writes } = describeCommand(words);
  const isPlain = !/[;&|<>`$]/.test(start) && runs.length + writes.length === 0;
  return isPlain && (asksAboutItself(words[1]) || (only === "reads" && isHarmless));
}

/** Each program that the whole words of `start` name, and all that is written up to its end: `uv run twine`. */
export function programStarts(start: string): { written: string; name: string }[] {
  const words = start.split(" ").slice(0, -1);
  const { starts, runs } = describeCommand(words);
  return [...starts, ...runs.flatMap(({ fallsBack, at }) => (fallsBack ? [at] : []))].map((at) => ({
    written: words.slice(0, at + 1).join(" "),
    name: programName(words[at] ?? ""),
  }));
}

function candidatesFor(start: string): Ending[] {
  const after = (base: string, partial = ""): Ending[] =>
    endingsOf(base, partial)
      // After `http POST `, the example must not give its own `POST` again.
      .filter(
        ({ text }) => text.startsWith(partial) && !(/^[A-Z]+ /.test(text) && base.endsWith(` ${text.split(" ", 1)} `)),
      )
      .map((ending) => ({ ...ending, text: base + ending.text }));
  const quote = /["']/.exec(start.replace(QUOTED, ""))?.[0];
  if (quote) return [{ effect: "runs", text: start + ANYTHING + quote }];
  if (/(^|\s)$/.test(start)) return after(start);
  if (start.endsWith("/") && INSTALLED.test(start)) return ANY_PROGRAM.map((it) => ({ ...it, text: start + it.text }));
  // The wildcard may end the last word, as in `git*`, or continue it, as in `py*`.
  const cut = start.lastIndexOf(" ") + 1;
  return [...after(`${start} `), ...after(start.slice(0, cut), start.slice(cut))];
}

function endingsOf(base: string, partial: string): Ending[] {
  const words = wordsOf(base);
  const read = innermost(words);
  const own = read ? endingsFor(read.entry, read.operands.length === 0) : [];
  const awaitsProgram = read ? describeCommand([...words, ANYTHING]).name === ANYTHING : words.every(isAssignment);
  if (!awaitsProgram) return own;
  const names = partial === "" ? [] : [...programNames()].filter((name) => name.startsWith(partial));
  const named = names.flatMap((name) => entryNamed(name) ?? []);
  return [...own, ...ANY_PROGRAM, ...named.flatMap((entry) => below(entry.name, entry))];
}

/** The last program in `words`, unless an option there settles that it only checks. */
function innermost(words: readonly string[]): Arguments | undefined {
  const { starts, runs } = describeCommand(words);
  const task = runs.find(({ fallsBack }) => fallsBack);
  if (task) return innermost(words.slice(task.at));
  const start = starts.at(-1) ?? 0;
  const entry = entryFor(words[start] ?? "");
  const read = entry && readArguments(words, start, entry);
  return read && !onlyChecks(read, words[start + 1]) ? read : undefined;
}

const below = (word: string, entry: Entry): Ending[] =>
  endingsFor(entry, true).map((ending) => ({ ...ending, text: `${word} ${ending.text}` }));

function endingsFor(entry: Entry, withSubcommands: boolean): Ending[] {
  const { program, subcommands } = entry;
  const { writes, writing = writes && (writes === "last" ? `notes.txt ${PATH}` : PATH), sends } = program;
  const endings = (effect: Effect, texts: string[]): Ending[] => texts.map((text) => ({ effect, text, entry }));
  return [
    ...endings("runs", running(program)),
    // The rule may hold the example's first words already.
    ...endings("writes", tailsOf(writing).toReversed()),
    ...endings("sends", tailsOf(sends?.replace("HOST", HOST))),
    ...endings("escapes", program.escape ? [program.escape] : []),
    ...(withSubcommands ? [...subcommands].flatMap(([word, subcommand]) => below(word, subcommand)) : []),
  ];
}

function running({ runs, code, command, module, file, skips, isRemote, startsWith }: Program): string[] {
  if (startsWith) return [startsWith.example];
  const byOption = [code, command, module, file].flatMap((names) => names?.replace(/ .*|$/, ` ${ANYTHING}`) ?? []);
  const own = skips ? [`${isRemote ? "host" : "1"} ${ANYTHING}`] : [];
  // The rule may end with the option, as `su -c *` does.
  const byOperand = (runs && runs !== "task") || code ? [ANYTHING, ...own] : [];
  return runs === "file" ? [...byOption, ...byOperand] : [...byOperand, ...byOption];
}

/** `a b` and `b`, for `a b`. */
const tailsOf = (text = ""): string[] =>
  (text === "" ? [] : text.split(" ")).map((_word, index, words) => words.slice(index).join(" "));

function shows(effect: Effect, { name, runs, writes, hosts }: CommandEffects, entry?: Entry): boolean {
  if (effect === "writes") return writes.includes(PATH);
  if (effect === "sends") return hosts.some((host) => host === HOST);
  if (effect === "escapes") return name === entry?.name;
  const isOpen = ({ kind, text }: (typeof runs)[number]): boolean =>
    kind === "code" ? text.includes(ANYTHING) : kind !== "task" && text === ANYTHING;
  return name === ANYTHING || runs.some(isOpen);
}

/** `pnpm tsx x` is taken to start the program, since projects seldom have a task of such a name. */
function effectsOf(command: string): CommandEffects {
  const words = wordsOf(command);
  const effects = describeCommand(words);
  const task = effects.runs.find(({ fallsBack, text }) => fallsBack && entryFor(text));
  return task ? describeCommand(words.slice(task.at)) : effects;
}

const QUOTED = /'[^']*'|"[^"]*"/g;

/** The words of the last command in `text`. A rule's start is no whole script, so the shell's parser cannot read it. */
function wordsOf(text: string): string[] {
  const words = text.match(/(?:'[^']*'|"[^"]*"|[^\s;])+|;/g) ?? [];
  const start = words.findLastIndex((word) => /^(&&|\|\|?|;)$/.test(word)) + 1;
  return words.slice(start).map((word) => word.replace(QUOTED, (quoted) => quoted.slice(1, -1)));
}

import { once, remember } from "../../../base/collections";
import type { Program } from "../program";
import { runners } from "./runners";
import { tools } from "./tools";
import { transfers } from "./transfers";

export interface Entry {
  /** With its subcommands, as in `docker compose exec`. */
  name: string;
  program: Program;
  subcommands: Map<string, Entry>;
}

const rows = once(() => [...runners(), ...transfers(), ...tools()]);

/** The first word of every name in the rows. */
export const programNames = once(() => {
  const names = rows().map(([each]) => each);
  return new Set(
    names
      .join(", ")
      .replace(/(?<!,) [^,]*/g, "")
      .split(/, |\|/),
  );
});

const entries = new Map<string, Entry>();

/** Where several rows name a program, their fields add up. A run needs few programs, so each is built on first use. */
export function entryNamed(name: string): Entry | undefined {
  if (!programNames().has(name)) return undefined;
  return remember(entries, name, () => {
    const entry: Entry = { name, program: {}, subcommands: new Map() };
    for (const [names, program] of rows()) {
      for (const [first = "", ...rest] of names.includes(name) ? names.split(", ").map((it) => it.split(" ")) : [])
        if (first.split("|").includes(name)) add(entry, rest, program);
    }
    handDown(entry);
    return entry;
  });
}

function handDown({ program: { folder, valued = "", usesNetwork }, subcommands }: Entry): void {
  for (const child of subcommands.values()) {
    child.program = { folder, usesNetwork, ...child.program, valued: `${valued} ${child.program.valued ?? ""}` };
    handDown(child);
  }
}

function add(parent: Entry, [word, ...rest]: string[], program: Program): void {
  if (word === undefined) return void Object.assign(parent.program, program);
  for (const name of word.split("|")) {
    const entry = parent.subcommands.get(name) ?? {
      name: `${parent.name} ${name}`,
      program: {},
      subcommands: new Map(),
    };
    parent.subcommands.set(name, entry);
    add(entry, rest, program);
  }
}

/** Packages whose program has another name. */
const PACKAGES = new Map([
  ["@anthropic-ai/claude-code", "claude"],
  ["@openai/codex", "codex"],
  ["@google/gemini-cli", "gemini"],
  ["@biomejs/biome", "biome"],
  ["@playwright/test", "playwright"],
  ["@changesets/cli", "changeset"],
]);

/** `python` for `.venv/Scripts/Python3.12.exe`, and `tsx` for `tsx@4.19.0`. */
export function programName(word: string): string {
  const scoped = /^@[^@]+/.exec(word)?.[0];
  if (scoped) return PACKAGES.get(scoped) ?? scoped;
  const file = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  const name = file.replace(/\.(exe|cmd|bat|com)$/, "").replace(/(?<=.)(@|==).*/, "");
  const unversioned = name.replace(/(?<=[a-z])-?\d[\d.]{0,12}[mt]?$/, "");
  return !programNames().has(name) && programNames().has(unversioned) ? unversioned : name;
}

/** Folders that hold installed programs, and not a project's own scripts. */
export const INSTALLED =
  /^(\/(usr|bin|sbin|opt)\/|~|\$\{?HOME\b|[a-z]:)|(node_modules\/\.bin|(env|vendor)\/(bin|scripts))\//i;

/** The table's entry for a command's first word. A script that is named like a plain tool, `scripts/test`, has none. */
export function entryFor(word: string): Entry | undefined {
  const entry = entryNamed(programName(word));
  if (!entry || !/^(?!@).*[/\\]/.test(word) || INSTALLED.test(word.replaceAll("\\", "/"))) return entry;
  const { language, sends, only } = entry.program;
  return language || sends || !only ? entry : undefined;
}

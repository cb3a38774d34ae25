// One simple command: the spellings that guards see, and what can approve it.
import { nameOf } from "../../base/paths";
import { NEEDS_EXACT_RULE, SAFE_ASSIGNMENT, TAKES_DOLLARS, TAKES_GLOBS, WRITES_OPERANDS } from "../../facts/shell";
import type { Ruling } from "../decision";
import type { Permissions } from "../permissions";
import { parseScript, type ShellWord, type SimpleCommand } from "./parse";
import { innermost, layersOf } from "./wrappers";

export const written = (words: ShellWord[]): string => words.map(({ text }) => text).join(" ");
const unquoted = (words: ShellWord[]): string => words.map(({ value }) => value).join(" ");

/** Deny and ask rules see past assignments, wrappers, quotes, variables and the program's folder. */
export function guardedSpellings({ assignments, words }: SimpleCommand): string[] {
  const spellings = (layer: ShellWord[]): string[] => [
    written(layer),
    unquoted(layer),
    unquoted(layer.filter(({ expands }) => !expands)),
    unquoted(layer).replace(/^\S+/, nameOf),
  ];
  return [written([...assignments, ...words]), ...layersOf(words, "guards").flatMap(spellings)];
}

/** What deny and ask rules see past in a command line: `sudo -u root ` or `CI=1 /usr/bin/`, before the program's name. */
export function wrapperAround(command: string): string {
  const [{ assignments = [], words = [] } = {}] = parseScript(command).commands;
  const inner = innermost(words, "guards");
  const outer = [...assignments, ...words.slice(0, words.length - inner.length)];
  return outer.map(({ text }) => `${text} `).join("") + (inner[0]?.text.replace(/[^/]*$/, "") ?? "");
}

export function needsExactRule({ words }: SimpleCommand): boolean {
  // A glob could expand to `-delete`.
  if (words[0]?.value === "find" && words.some(({ hasGlob }) => hasGlob)) return true;
  return layersOf(words, "paths").some((layer) => NEEDS_EXACT_RULE.some((form) => form.test(unquoted(layer))));
}

export const writesOperands = ({ words }: SimpleCommand): boolean =>
  WRITES_OPERANDS.includes(innermost(words, "paths")[0]?.value ?? "");

export function approvalByRule({ assignments, words }: SimpleCommand, permissions: Permissions): Ruling | undefined {
  const spellings = [written([...assignments, ...words])];
  const inner = innermost(words, "allow rules");
  const [name, ...args] = inner;
  const isSafe = name !== undefined && assignments.every(({ text }) => SAFE_ASSIGNMENT.test(text));
  if (isSafe) spellings.push(written(words), written(inner), written([{ ...name, text: name.value }, ...args]));
  // `xargs` adds arguments to what it runs.
  if (isSafe && name.value === "xargs" && args[0] && !WRITES_OPERANDS.includes(args[0].value))
    spellings.push(`${written(args)} {}`);
  return [...new Set(spellings)].map((text) => permissions.ruling("Bash", text)).find(({ step }) => step === "allow");
}

/** By the list of read-only commands, or by the list of those that the mode approves. */
export function builtInApproval({ assignments, words }: SimpleCommand, permissions: Permissions): Ruling | undefined {
  const inner = innermost(words, "read-only list");
  const name = inner[0]?.value ?? "";
  const isUnsure = ({ value, expands, hasGlob }: ShellWord): boolean =>
    expands || (hasGlob && !TAKES_GLOBS.includes(name)) || (value.includes("$") && !TAKES_DOLLARS.includes(name));
  if (assignments.length > 0 || inner.some(isUnsure)) return undefined;
  // The lists judge words, so a space inside one must not split it.
  const ruling = permissions.ruling("Bash", inner.map(({ value }) => value.replace(/\s/g, "_") || "_").join(" "));
  return ruling.step === "harmless" || (ruling.step === "mode" && inner === words) ? ruling : undefined;
}

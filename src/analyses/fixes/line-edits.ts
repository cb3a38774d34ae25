// A proposal as edits to lines, in the layout that the file already has.
import { recordOf } from "../../base/json";
import { withLines, withoutBom } from "../../base/text";
import { readSkill } from "../../config/definitions";
import { placeOf } from "../../config/document";
import type { RuleText, Skill } from "../../config/types";
import type { Owner, Proposal } from "./proof";

/** New text by line number. An empty text deletes the line. */
type Lines = Map<number, string>;

const escaped = (text: string): string => text.replace(/\W/g, "\\$&");

/** `rules` in place of one entry of a JSON or YAML list, or of a list in one string. */
function replaceEntry(lines: string[], rule: RuleText, rules: string[]): Lines | undefined {
  const { line } = placeOf(rule);
  const text = lines[line - 1] ?? "";
  // An item of a list may have quotes of its own. Around a list in one string, they belong to the whole.
  const isItem = typeof rule.path.at(-1) === "number";
  const forms = isItem ? [JSON.stringify(rule.value), `'${rule.value}'`, rule.value] : [rule.value];
  const match = new RegExp(`(?<![^\\s,["'])(${forms.map(escaped).join("|")})(?![^\\s,\\]"'])`).exec(text);
  if (!match) return undefined;
  const [start, end] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const quote = isItem ? (/^["']/.exec(match[0])?.[0] ?? "") : "";
  const entries = rules.map((each) => (quote === '"' ? JSON.stringify(each) : quote + each + quote));

  const isAlone = isItem && /^\s*(- +)?$/.test(start) && /^,?\s*$/.test(end);
  if (isAlone && entries.length > 0)
    return new Map([[line, start + entries.join(`${start.includes("-") ? "" : ","}\n${start}`) + end]]);
  if (isAlone) {
    // JSON allows no comma before the bracket.
    const previous = lines[line - 2] ?? "";
    const isLast = !start.includes("-") && !end.includes(",") && /,\s*$/.test(previous);
    return new Map([...(isLast ? [[line - 1, previous.replace(/,\s*$/, "")] as const] : []), [line, ""]]);
  }
  const separator = /^[, ]+(?=[^\s\]])/.exec(end)?.[0] ?? /, *$/.exec(start)?.[0] ?? ", ";
  if (entries.length > 0) return new Map([[line, start + entries.join(separator) + end]]);
  const rest = end.startsWith(separator) ? start + end.slice(separator.length) : start.replace(/[, ]+$/, "") + end;
  return new Map([[line, /^[\w-]+: *(""|'')?\s*$/.test(rest) && !isItem ? "" : rest]]);
}

/** `rules` at the start of a settings file's list, or in a new list before `allow`. */
function addGuards(lines: string[], { document }: RuleText, list: "ask" | "deny", rules: string[]): Lines | undefined {
  const existing = recordOf(document.data.permissions)[list];
  const key = existing ? list : "allow";
  const line = document.lineOf(["permissions", key]);
  const match = new RegExp(`^(.*?)("${key}"\\s*:\\s*\\[)(.*)$`).exec(lines[line - 1] ?? "");
  if (!match) return undefined;
  const [, start = "", opening = "", end = ""] = match;
  const entries = rules.map((rule) => JSON.stringify(rule));
  const isEmpty = Array.isArray(existing) && existing.length === 0;
  const indent = /^\s*/.exec(lines[line] ?? "")?.[0] ?? "";
  const onLines = start.trim() === "" && end.trim() === "";
  const items = onLines ? `\n${indent}${entries.join(`,\n${indent}`)}` : entries.join(", ");
  if (existing) return new Map([[line, start + opening + items + (isEmpty ? "" : onLines ? "," : ", ") + end]]);
  const next = start.trim() === "" ? `\n${start}` : " ";
  return new Map([[line, `${start}"${list}": [${items}${onLines ? next : ""}],${next}${opening}${end}`]]);
}

/** A skill that has limits already gets the advice alone. */
function addLimits(lines: string[], { document }: Skill, rules: string[]): Lines | undefined {
  if (Object.keys(document.data).some((key) => /^disallowed-?tools$/i.test(key))) return undefined;
  const line = document.lineOf(["allowed-tools"]);
  return new Map([[line, `disallowed-tools: ${rules.join(", ")}\n${lines[line - 1]}`]]);
}

/** Whether the edited text reads as the proposal says, and the lists are otherwise as they were. */
function readsAsProposed(text: string, rule: RuleText, proposal: Proposal, owner: Owner): boolean {
  const replaced = (rules: string[]): string[] => rules.toSpliced(rules.indexOf(rule.value), 1, ...proposal.allow);
  if ("skill" in owner) {
    const read = readSkill({ ...owner.skill, file: rule.document.file }, text);
    if (!("allowedTools" in read) || read.fault) return false;
    const values = (rules: RuleText[]): string[] => rules.map(({ value }) => value);
    const wanted = [
      replaced(values(owner.skill.allowedTools)),
      [...proposal.deny, ...values(owner.skill.disallowedTools)],
    ];
    return JSON.stringify([read.allowedTools, read.disallowedTools].map(values)) === JSON.stringify(wanted);
  }
  const was = recordOf(rule.document.data.permissions) as Partial<Proposal>;
  try {
    const { allow, ask, deny } = JSON.parse(withoutBom(text)).permissions;
    const wanted = [
      replaced(was.allow ?? []),
      [...proposal.ask, ...(was.ask ?? [])],
      [...proposal.deny, ...(was.deny ?? [])],
    ];
    return JSON.stringify([allow, ask ?? [], deny ?? []]) === JSON.stringify(wanted);
  } catch {
    return false;
  }
}

/** `undefined` where the layout leaves a doubt. The advice then stands alone. */
export function lineEdits(text: string, rule: RuleText, proposal: Proposal, owner: Owner): Lines | undefined {
  if ("launch" in owner) return undefined;
  const lines = withoutBom(text).split(/\r?\n/);
  const list = (["ask", "deny"] as const).find((name) => proposal[name].length > 0);
  const guards = (name: "ask" | "deny"): Lines | undefined =>
    "skill" in owner ? addLimits(lines, owner.skill, proposal[name]) : addGuards(lines, rule, name, proposal[name]);
  const edits = list ? guards(list) : replaceEntry(lines, rule, proposal.allow);
  return edits && readsAsProposed(withLines(text, edits), rule, proposal, owner) ? edits : undefined;
}

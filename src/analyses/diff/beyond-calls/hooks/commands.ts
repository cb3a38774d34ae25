// A hook whose command is edited: is it the same code in another spelling, the same code with other arguments, or other code?
import { excerpt } from "../../../../base/excerpt";
import { canonical, without } from "../../../../base/json";
import { ours, type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { gainedEffects, type Reach, type Reached } from "../../../../reach";
import { commandEdit, describeCommand } from "../../../../reach/programs";
import { effectsInWords } from "../scripts/effects";
import { pairFiles } from "../scripts/pairs";
import type { Scripts, Side } from "../scripts/scripts";
import { actionOf, commandLineOf, mayApprove } from "./handlers";

export type WalkedHook = Hook & { reach?: Reach };

const PROJECT =
  /(\$CLAUDE_PROJECT_DIR|\$\{CLAUDE_PROJECT_DIR(:-(\.|\$PWD|\$\(pwd\)))?\}|\$PWD|\$\(git rev-parse --show-toplevel\))/
    .source;
const ANCHOR = new RegExp(`^cd "?${PROJECT}"? && |"${PROJECT}"/|${PROJECT}/|(?<![\\w./])\\./`, "g");
const PLUGIN = /"?\$\{?CLAUDE_(PLUGIN_ROOT|SKILL_DIR)(:-\.)?\}?("(?=\/))?/g;
const QUOTED = /'[^']*'|\\.|"(?:[^"\\]|\\.)*"/gs;
const INTERPRETER = /(?<![\w./-])(bash|python3?|node) (?=\S*<\d+>)/g;

const namedBy = (reach: Reach): Reached[] => reach.files.filter(({ step, task }) => !step.from && !task);

/** The command without its anchors and needless quotes, and with a number for each file that it names. */
function plainly(hook: Hook, files: (Reached | undefined)[], root: string): string {
  const anchorless = commandLineOf(hook)
    .replace(PLUGIN, (text) => `${text.startsWith('"') && !text.endsWith('"') ? '"' : ""}${root}`)
    .replace(ANCHOR, "")
    .replace(QUOTED, (quoted) => (/^"[\w./-]+"$/.test(quoted) ? quoted.slice(1, -1) : quoted));
  const numbers = new Map(files.map((file, index) => [file?.path, `<${index}>`]));
  return anchorless
    .replace(/[\w./-]+/g, (word) => numbers.get(word.replace(/^\//, "")) ?? word)
    .replace(INTERPRETER, "")
    .trim();
}

const otherFieldsOf = (hook: Hook): string =>
  canonical(without(JSON.parse(actionOf(hook)), (key) => key === "command" || key === "args"));

/** Whether both run the same files, edited or not, in the same way. */
export function isRespelled(was: WalkedHook, now: WalkedHook, scripts: Scripts): boolean {
  if (!was.reach || !now.reach || otherFieldsOf(was) !== otherFieldsOf(now)) return false;
  const pairs = pairFiles(scripts, namedBy(was.reach), namedBy(now.reach));
  if (pairs.some(({ base, head }) => !base || !head || base.language !== head.language)) return false;
  const rootOf = ({ handler }: Hook, side: Side): string => scripts.pluginRootOf(side, handler.document.file) ?? "OWN";
  return (
    plainly(
      was,
      pairs.map(({ base }) => base),
      rootOf(was, "base"),
    ) ===
    plainly(
      now,
      pairs.map(({ head }) => head),
      rootOf(now, "head"),
    )
  );
}

/** Why a command may fail to start, which lets the call through. */
function faultsOf(hook: WalkedHook, side: Side, { configs }: Scripts): Set<string> {
  const files = hook.reach ? namedBy(hook.reach) : [];
  const lacksBit = ({ path, isExecuted }: Reached): boolean =>
    isExecuted && !configs[side].snapshot.entries.get(path)?.isExecutable;
  const isAnchored = new RegExp(PROJECT).test(commandLineOf(hook).replaceAll("$PWD", ""));
  return new Set([
    ...(files.some(lacksBit) ? ["its script is not executable"] : []),
    ...(files.some(({ isRelative }) => isRelative) || (files.length === 0 && !isAnchored)
      ? ["its path is relative, and is not found once Claude has changed folder"]
      : []),
  ]);
}

export const newFaultOf = (was: WalkedHook, now: WalkedHook, scripts: Scripts): Prose | undefined =>
  [...faultsOf(now, "head", scripts)].filter((fault) => !faultsOf(was, "base", scripts).has(fault)).map(ours)[0];

const RISKS = {
  "lost pin": "no longer pins",
  "new host": "names the host",
  "new target": "skips approval for",
  "outside path": "is given the outside path",
  "lifted limit": "is given",
  "lost option": "is no longer given",
} as const;

const SHELL_ONLY = /^(cd|true|:|exit|\[|test|export|echo|printf)$/;

/** What the edited command can do that the old one could not. `undefined` if it runs the same code to the same effect. */
export function gainOf(was: WalkedHook, now: WalkedHook): Prose | undefined {
  if (!was.reach || !now.reach || otherFieldsOf(was) !== otherFieldsOf(now)) return [];
  const gains = gainedEffects(was.reach, now.reach).filter(({ kind }) => kind !== "approves" || mayApprove(now));
  if (gains.length > 0) return say` It now ${effectsInWords(gains)}.`;
  const [before = [], after = []] = [was.reach, now.reach].map(({ commands }) =>
    commands.filter(({ step }) => !step.from).map(({ words }) => words),
  );
  const known = new Set(before.map(String));
  const assignmentsOf = (hook: Hook): string[] => commandLineOf(hook).match(/(?<![\w-])[A-Z_]{2,40}=\S*/g) ?? [];
  if (assignmentsOf(now).some((it) => !assignmentsOf(was).includes(it))) return [];
  for (const words of after.filter((it) => !known.has(String(it)) && !SHELL_ONLY.test(it[0] ?? ""))) {
    const { name, only, runs } = describeCommand(words);
    // The walk has read code that is written out, and found nothing gained.
    if ((only === "reads" && runs.length === 0) || (runs.length > 0 && runs.every(({ kind }) => kind === "code")))
      continue;
    const edits = before.filter((it) => describeCommand(it).name === name).map((it) => commandEdit(it, words));
    if (edits.some(({ type }) => type === "same code" || type === "new pin")) continue;
    const risk = edits.find((edit) => "what" in edit);
    return risk && "what" in risk ? say` It ${ours(RISKS[risk.type])} ${excerpt(risk.what)}.` : [];
  }
  return undefined;
}

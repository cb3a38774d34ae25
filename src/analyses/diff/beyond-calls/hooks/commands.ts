// A hook whose command is edited: is it the same code in another spelling, the same code with other arguments, or other code?
import { canonical, without } from "../../../../base/json";
import { nameOf } from "../../../../base/paths";
import { ours, type Prose } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import type { Reach, Reached } from "../../../../reach";
import { canDecide, NOW_DECIDES, reliesOnOthers } from "../scripts/decides";
import { gainOfLine } from "../scripts/line-edits";
import type { Scripts, Side } from "../scripts/scripts";
import { namedBy, PROJECT, runsSameFiles, type Spelling, withBareVariables } from "../scripts/spelling";
import { actionOf, commandLineOf, mayApprove } from "./handlers";
import { startIfPresent } from "./if-present";

export type WalkedHook = Hook & { reach?: Reach };

const otherFieldsOf = (hook: Hook): string =>
  canonical(without(JSON.parse(actionOf(hook)), (key) => key === "command" || key === "args"));

const spellingOf = (hook: WalkedHook, line = commandLineOf(hook)): Spelling => ({
  line,
  file: hook.handler.document.file,
  reach: hook.reach,
});

export const isRespelled = (was: WalkedHook, now: WalkedHook, scripts: Scripts): boolean =>
  otherFieldsOf(was) === otherFieldsOf(now) && runsSameFiles(spellingOf(was), spellingOf(now), scripts);

/** Whether it is the old command behind a test that its script is there. A missing script blocked nothing before either. */
export function onlyGainsTest(was: WalkedHook, now: WalkedHook, scripts: Scripts): boolean {
  const start = startIfPresent(now);
  const [file, another] = now.reach ? namedBy(now.reach) : [];
  if (!start || !file || another || was.handler.value.onFailure === "block") return false;
  return (
    // `node guard` finds `guard.js`, and the test does not.
    nameOf(start.script) === nameOf(file.path) &&
    (!start.needsBit || file.isExecuted) &&
    !newFaultOf(was, now, scripts, start.line) &&
    runsSameFiles(spellingOf(was), spellingOf(now, start.line), scripts)
  );
}

/** Why a command may fail to start, which lets the call through. */
function faultsOf(hook: WalkedHook, side: Side, { configs }: Scripts, line = commandLineOf(hook)): Set<string> {
  const files = hook.reach ? namedBy(hook.reach) : [];
  const lacksBit = ({ path, isExecuted }: Reached): boolean =>
    isExecuted && !configs[side].snapshot.entries.get(path)?.isExecutable;
  const isAnchored = new RegExp(PROJECT).test(withBareVariables(line).replaceAll("$PWD", ""));
  // Unset, such a variable finds the script from no folder, so a relative fallback for it is no new fault.
  const needsVariable = /\$\{?(?!CLAUDE_|PWD|HOME)\w+\}?"?\//.test(line);
  return new Set([
    ...(files.some(lacksBit) ? ["its script is not executable"] : []),
    ...(needsVariable ? ["its path needs a variable that Claude Code does not set"] : []),
    ...(needsVariable || files.some(({ isRelative }) => isRelative) || (files.length === 0 && !isAnchored)
      ? ["its path is relative, and is not found once Claude has changed folder"]
      : []),
  ]);
}

export const newFaultOf = (was: WalkedHook, now: WalkedHook, scripts: Scripts, line?: string): Prose | undefined =>
  [...faultsOf(now, "head", scripts, line)].filter((fault) => !faultsOf(was, "base", scripts).has(fault)).map(ours)[0];

/** A sentence, perhaps empty, on what the edited hook can newly do. `undefined` if it can do nothing new. */
export function gainOfHook(was: WalkedHook, now: WalkedHook, folder: string, scripts: Scripts): Prose | undefined {
  if (!was.reach || !now.reach || otherFieldsOf(was) !== otherFieldsOf(now)) return [];
  if (mayApprove(now) && reliesOnOthers(was.reach) && !canDecide(was, was.reach) && canDecide(now, now.reach))
    return NOW_DECIDES;
  const before = { line: commandLineOf(was), folder, reach: was.reach };
  return gainOfLine(before, { line: commandLineOf(now), folder, reach: now.reach }, scripts, mayApprove(now));
}

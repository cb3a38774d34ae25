// Can this guard block? The walk says what its code does. Wherever that leaves a doubt, we stay silent.
import { nameOf } from "../../base/paths";
import { ours, type Prose, say } from "../../base/prose";
import { isSampleFolder } from "../../config/places";
import type { Config } from "../../config/types";
import * as GUARDS from "../../facts/guards";
import type { Effect } from "../../reach";
import { isAsync, isGuard, neverRuns, titleOf } from "../diff/beyond-calls/hooks/handlers";
import { approvesAll } from "./approving-hooks";
import { type ReadHook, readHookCode, siteOfHook } from "./hook-code";
import type { OwnedHook } from "./owned-hooks";
import { swap } from "./suggestions";
import type { Trap } from "./trap";

/** Why a hook cannot do its job. */
type Defect = Pick<Trap, "about" | "advice" | "edit"> & { why: Prose };

const defect = (about: string, why: Prose, advice: Prose): Defect => ({ about, why, advice });

const does = ({ reach }: ReadHook, kind: Effect["kind"]): boolean => reach.effects.some((it) => it.kind === kind);

function startDefect({ hook, folder, reach, texts }: ReadHook, { snapshot }: Config): Defect | undefined {
  const line = texts.get("") ?? "";
  const isSure = !GUARDS.TESTS_FOR_ITS_SCRIPT.test(line) && !isSampleFolder(folder);
  const missing = reach.missing.find(({ path, step }) => !step.file && !GUARDS.GENERATED.test(path));
  if (missing && isSure)
    return defect("missing", say`${missing.path} is not in the repository`, say`Commit it, or correct the path.`);
  for (const { path, isRelative, role, step } of reach.files) {
    if (role !== "code" || step.file || !snapshot.hasFile(path)) continue;
    // Behind a runner such as `uv run`, a script needs no executable bit.
    const isExecuted = step.text.replace(/["']/g, "").split(" ", 1).join().endsWith(nameOf(path));
    if (isExecuted && !snapshot.entries.get(path)?.isExecutable && !/\bchmod /.test(line))
      return defect("mode", say`${path} is not executable`, say`Run ${`git add --chmod=+x ${path}`}.`);
    if (isExecuted && /^#!.*\r/.test(texts.get(path) ?? ""))
      return defect(
        "crlf",
        say`the first line of ${path} ends in a carriage return`,
        say`Save it with LF line endings.`,
      );
    if (!isRelative || !isGuard(hook) || /\bcd /.test(line)) continue;
    const anchored = line.replace(/(?<=^| )(\.\/)?([\w.][\w./-]*)(?= |$)/g, (word, _dot, name) =>
      path.endsWith(name) && /[/.]/.test(word) ? `"$CLAUDE_PROJECT_DIR"/${name}` : word,
    );
    return {
      about: "relative",
      why: say`${path} is found only until Claude changes folder`,
      advice: say`Start the path with ${'"$CLAUDE_PROJECT_DIR"/'}.`,
      edit: hook.handler.value.args ? undefined : swap(line, anchored),
    };
  }
  return undefined;
}

function inputDefect({ reach, code }: ReadHook): Defect | undefined {
  const name = [...reach.variables].find((each) => GUARDS.NEVER_SET.test(each) && !code.includes(`${each}=`));
  if (!name || GUARDS.READS_INPUT.test(code)) return undefined;
  const advice = say`Read the call as JSON from standard input, as in ${"jq -r .tool_input.command"}.`;
  return defect("variable", say`it reads ${name}, which Claude Code never sets`, advice);
}

/** Whether some code that we have not read could give the hook's answer. */
function isOpaque({ reach, texts }: ReadHook): boolean {
  const mayAnswer = ({ kind, step: { file = "", line } }: Effect): boolean => {
    if (kind !== "program") return kind === "package" || kind === "evaluates" || kind === "arguments";
    const language = file ? reach.files.find(({ path }) => path === file)?.language : "shell";
    return language === "shell" && !GUARDS.TAKES_THE_RESULT.test(texts.get(file)?.split("\n", line)[line - 1] ?? "");
  };
  const isUnparsed = reach.files.some(({ role, language }) => role === "tasks" || (role === "code" && !language));
  return isUnparsed || reach.gaps.length + reach.missing.length > 0 || reach.effects.some(mayAnswer);
}

function answerDefect(found: ReadHook): Defect | undefined {
  const { hook, code } = found;
  const mayExit2 = does(found, "refuses") && GUARDS.MAY_EXIT_2.test(code);
  const answers = /permissionDecision|\b(decision|behavior|continue)\\?["']? *[:=]/.test(code);
  if (hook.event === "PreToolUse" && isAsync(hook) && /\bexit[ (]+2\b|permissionDecision\W{1,8}deny/.test(code)) {
    // A script that is told what to do by an argument refuses only for some of its hooks.
    const isShared = found.reach.files.some(
      ({ path, step }) => !step.file && !step.text.replace(/["']$/, "").endsWith(nameOf(path)),
    );
    if (hook.handler.value.asyncRewake === true || isShared) return undefined;
    return defect("async", say`it runs in the background, after the call has gone through`, say`Remove ${"async"}.`);
  }
  if (!isGuard(hook) || hook.handler.value.onFailure === "block" || isOpaque(found)) return undefined;
  if (hook.event === "PermissionRequest") {
    const advice = say`Answer with ${'"decision": {"behavior": "deny"}'}, or move the hook to ${"PreToolUse"}.`;
    return !answers && /\bexit[ (]+2\b/.test(code)
      ? defect("status", say`no exit status refuses a call at this event`, advice)
      : undefined;
  }
  if (mayExit2) return undefined;
  const advice = say`Exit with status 2 to refuse a call.`;
  const [, , what] = GUARDS.MISWORDED_ANSWERS.find(([has, lacks]) => has.test(code) && !lacks.test(code)) ?? [];
  if (what) return defect("answer", say`it refuses ${ours(what)}`, advice);
  const fails = does(found, "fails") || GUARDS.OTHER_FAILURE.test(code);
  const meansToRefuse = fails
    ? GUARDS.SPEAKS_OF_REFUSING.test(code) || !GUARDS.ONLY_RECORDS.test(code)
    : GUARDS.ANNOUNCES_A_BLOCK.test(code);
  const why = say`it never exits with status 2 or answers ${"deny"}, and nothing else stops a call`;
  return meansToRefuse && !answers ? defect("status", why, advice) : undefined;
}

function brokenGuard(found: ReadHook, config: Config): Trap[] {
  const first = startDefect(found, config) ?? inputDefect(found) ?? answerDefect(found);
  if (!first) return [];
  const { why, about, ...fix } = first;
  const { hook } = found;
  const stops = does(found, "refuses") && !neverRuns(found.hook) ? "can stop guarding" : "can fail to start";
  const effect = about === "relative" ? stops : hook.event === "PreToolUse" ? "cannot guard" : "cannot work";
  const message = say`This ${titleOf(hook)} ${ours(effect)}: ${why}.`;
  return [{ ...siteOfHook(found, `${about} `), ...fix, kind: "broken-guard", message }];
}

export const guardTraps = async (config: Config, hooks: readonly OwnedHook[]): Promise<Trap[]> =>
  (await readHookCode(config, hooks)).flatMap((found) => [...brokenGuard(found, config), ...approvesAll(found)]);

// Can this guard block? The walk says what its code does. Wherever that leaves a doubt, we stay silent.
import { posix } from "node:path";
import { ours, type Prose, say } from "../../base/prose";
import { below, placeOf } from "../../config/document";
import type { Config, Hook } from "../../config/types";
import * as GUARDS from "../../facts/guards";
import { canWrite, TOOLS } from "../../facts/tools";
import { type Effect, type Reach, walk } from "../../reach";
import { actionOf, conditionOf, isAsync, isGuard, matcherText, titleOf } from "../diff/beyond-calls/hooks/handlers";
import { matcherOf } from "../diff/beyond-calls/hooks/matchers";
import { hookRunner } from "../diff/beyond-calls/scripts/invocations";
import { startOf } from "../diff/beyond-calls/scripts/starts";
import { isSampleFolder } from "../diff/sample-folders";
import { type OwnedHook, ownedHooks } from "./owned-hooks";
import { swap } from "./suggestions";
import type { Trap } from "./trap";

interface ReadHook extends OwnedHook {
  reach: Reach;
  /** Its command line, under "", and each file of code that it reaches. */
  texts: Map<string, string>;
  /** All of those, without lines that are only comments. */
  code: string;
}

/** Why a hook cannot do its job. */
type Fault = Pick<Trap, "about" | "advice" | "edit"> & { why: Prose };

async function read(config: Config, hooks: readonly OwnedHook[]): Promise<ReadHook[]> {
  const runners = hooks.map(({ hook, folder }) => hookRunner(hook, folder));
  const reaches = await walk(
    config,
    runners.map((runner) => startOf(config, runner)),
  );
  const codeIn = ({ files }: Reach): string[] => files.filter(({ role }) => role === "code").map(({ path }) => path);
  const files = await config.snapshot.read([...new Set(reaches.flatMap(codeIn))]);
  return hooks.flatMap((owned, index) => {
    const [reach, line] = [reaches[index], [runners[index]?.command].flat().join(" ")];
    if (!reach) return [];
    const texts = new Map([["", line], ...codeIn(reach).map((path) => [path, files.get(path) ?? ""] as const)]);
    return [{ ...owned, reach, texts, code: [...texts.values()].join("\n").replace(/^[ \t]*(#|\/\/|\* ).*/gm, "") }];
  });
}

const does = ({ reach }: ReadHook, kind: Effect["kind"]): boolean => reach.effects.some((it) => it.kind === kind);

function startFault({ hook, folder, reach, texts }: ReadHook, { snapshot }: Config): Fault | undefined {
  const line = texts.get("") ?? "";
  const isSure = !GUARDS.TESTS_FOR_ITS_SCRIPT.test(line) && !isSampleFolder(folder);
  const missing = reach.missing.find(({ path, step }) => !step.file && !GUARDS.GENERATED.test(path));
  if (missing && isSure)
    return {
      about: "missing",
      why: say`${missing.path} is not in the repository`,
      advice: say`Commit it, or correct the path.`,
    };
  for (const { path, isRelative, role, step } of reach.files) {
    if (role !== "code" || step.file || snapshot.entries.get(path)?.kind !== "file") continue;
    // Behind a runner such as `uv run`, a script needs no executable bit.
    const isExecuted = step.text.replace(/["']/g, "").split(" ", 1).join().endsWith(posix.basename(path));
    if (isExecuted && !snapshot.entries.get(path)?.isExecutable && !/\bchmod /.test(line))
      return { about: "mode", why: say`${path} is not executable`, advice: say`Run ${`git add --chmod=+x ${path}`}.` };
    if (isExecuted && /^#!.*\r/.test(texts.get(path) ?? ""))
      return {
        about: "crlf",
        why: say`the first line of ${path} ends in a carriage return`,
        advice: say`Save it with LF line endings.`,
      };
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

function inputFault({ reach, code }: ReadHook): Fault | undefined {
  const name = [...reach.variables].find((each) => GUARDS.NEVER_SET.test(each) && !code.includes(`${each}=`));
  if (!name || GUARDS.READS_INPUT.test(code)) return undefined;
  const advice = say`Read the call as JSON from standard input, as in ${"jq -r .tool_input.command"}.`;
  return { about: "variable", why: say`it reads ${name}, which Claude Code never sets`, advice };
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

function answerFault(found: ReadHook): Fault | undefined {
  const { hook, code } = found;
  const mayExit2 = does(found, "refuses") && GUARDS.MAY_EXIT_2.test(code);
  const answers = /permissionDecision|\b(decision|behavior|continue)\\?["']? *[:=]/.test(code);
  if (hook.event === "PreToolUse" && isAsync(hook) && /\bexit[ (]+2\b|permissionDecision\W{1,8}deny/.test(code)) {
    // A script that is told what to do by an argument refuses only for some of its hooks.
    const isShared = found.reach.files.some(
      ({ path, step }) => !step.file && !step.text.replace(/["']$/, "").endsWith(posix.basename(path)),
    );
    const isMeant = hook.handler.value.asyncRewake === true || isShared;
    return isMeant
      ? undefined
      : {
          about: "async",
          why: say`it runs in the background, after the call has gone through`,
          advice: say`Remove ${"async"}.`,
        };
  }
  if (!isGuard(hook) || hook.handler.value.onFailure === "block" || isOpaque(found)) return undefined;
  if (hook.event === "PermissionRequest") {
    const advice = say`Answer with ${'"decision": {"behavior": "deny"}'}, or move the hook to ${"PreToolUse"}.`;
    return !answers && /\bexit[ (]+2\b/.test(code)
      ? { about: "status", why: say`no exit status refuses a call at this event`, advice }
      : undefined;
  }
  if (mayExit2) return undefined;
  const advice = say`Exit with status 2 to refuse a call.`;
  const [, , what] = GUARDS.MISWORDED_ANSWERS.find(([has, lacks]) => has.test(code) && !lacks.test(code)) ?? [];
  if (what) return { about: "answer", why: say`it refuses ${ours(what)}`, advice };
  const fails = does(found, "fails") || GUARDS.OTHER_FAILURE.test(code);
  const isMeant = fails
    ? GUARDS.SPEAKS_OF_REFUSING.test(code) || !GUARDS.ONLY_RECORDS.test(code)
    : GUARDS.ANNOUNCES_A_BLOCK.test(code);
  const why = say`it never exits with status 2 or answers ${"deny"}, and nothing else stops a call`;
  return isMeant && !answers ? { about: "status", why, advice } : undefined;
}

/** A hook that leaves early without an answer approves only some calls. */
function approvesTheRest({ hook, reach, texts, code }: ReadHook): boolean {
  const approval = reach.effects.find(({ kind, isUnconditional }) => kind === "approves" && isUnconditional);
  const isValid =
    GUARDS.APPROVALS[hook.event]?.every((part) => part.test(code)) ||
    (hook.event === "PreToolUse" && GUARDS.OLDER_APPROVAL.test(code));
  if (!approval || !isValid || !isGuard(hook)) return false;
  const { file = "", line } = approval.step;
  const before = (texts.get(file) ?? "").split("\n", file ? line : undefined).join("\n");
  // A constant holds an answer, and does not give it.
  if (GUARDS.CONSTANT.test(before.split("\n").findLast((text) => /^\S/.test(text)) ?? "")) return false;
  const stretches = before.split(GUARDS.LEAVES_QUIETLY).slice(0, -1);
  return stretches.every((stretch) => GUARDS.HAS_ANSWERED.test(stretch.split("\n").slice(-12).join("\n")));
}

/** Approving a harmless tool, or the calls that one rule names, is what such a hook is for. */
function seesEveryRiskyCall(hook: Hook): boolean {
  const { catches } = matcherOf(matcherText(hook));
  return (
    !conditionOf(hook) &&
    [...TOOLS].some(([tool, { power }]) => canWrite(power) && power !== "delegates" && catches(tool))
  );
}

export async function guardTraps(config: Config, hooks: readonly OwnedHook[]): Promise<Trap[]> {
  return (await read(config, hooks)).flatMap((found): Trap[] => {
    const { hook, principal } = found;
    const common = { ...placeOf(below(hook.handler, "command")), principal };
    const name = `${hook.event} ${actionOf(hook)}`;
    const fault = startFault(found, config) ?? inputFault(found) ?? answerFault(found);
    const traps: Trap[] = [];
    if (fault) {
      const { why, about, ...fix } = fault;
      const effect = ours(
        about === "relative" ? "can stop guarding" : hook.event === "PreToolUse" ? "cannot guard" : "cannot work",
      );
      traps.push({
        ...common,
        ...fix,
        kind: "broken-guard",
        about: `${about} ${name}`,
        message: say`This ${titleOf(hook)} ${effect}: ${why}.`,
      });
    }
    if (approvesTheRest(found) && seesEveryRiskyCall(hook)) {
      const message = say`This ${titleOf(hook)} approves every call that it does not refuse, so nobody is asked.`;
      traps.push({
        ...common,
        kind: "approves-all",
        about: name,
        message,
        advice: say`Print nothing for a call that it has no view on.`,
      });
    }
    return traps;
  });
}

/** The hooks that approve whatever they do not refuse. */
export async function approvingHooks(config: Config): Promise<Hook[]> {
  const guards = ownedHooks(config).filter(({ hook }) => isGuard(hook));
  return (await read(config, guards)).filter(approvesTheRest).map(({ hook }) => hook);
}

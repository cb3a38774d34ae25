// A step that uses claude-code-action, or another action or workflow that takes the same inputs.
import { say } from "../../../base/prose";
import {
  ACTION,
  CURRENT_RELEASE,
  HARMLESS_INPUTS,
  INPUTS,
  LEGACY_INPUTS,
  LEGACY_RELEASE,
  REMOVED_INPUTS,
  WRAPPER_INPUT,
} from "../../../facts/launches/action";
import { DISTINCTIVE_FLAG } from "../../../facts/launches/mentions";
import { KEYS, NO_SLASH_COMMANDS } from "../../../facts/launches/options";
import type { KeyPath } from "../../document";
import { wordFinder } from "../lines";
import type { Lookups } from "../lookups";
import { startsWithPlaceholder } from "../placeholders";
import { append, type Entries, type Locate, type Value } from "../value";
import { inputsOf, isWholeJob, namesPassedBy, type Step, usesOf, valueIn } from "../workflow-file";
import { slashCommandIn, type WrittenLaunch } from "../written-launch";
import { actionGrants, usesBaseAction, usesOriginal, whenItStarts } from "./action-grants";
import type { CallChain } from "./callers";
import { addClaudeArgs, rulesIn } from "./claude-args";
import { expressionsOn } from "./expressions";
import { writesOf } from "./job-settings";

const holdsFlags = (name: string, text: string): boolean =>
  /^claude[-_]args$/.test(name) || (text.trimStart().startsWith("-") && DISTINCTIVE_FLAG.test(text));

export const usesAction = (step: Step): boolean => !usesOf(step)?.isLocal && ACTION.test(usesOf(step)?.name ?? "");

export const passesFlags = (step: Step): boolean =>
  [...inputsOf(step)].some(([name, { text }]) => holdsFlags(name, text));

/** Whether its name and inputs show that what the step uses starts Claude Code. */
export function usesWrapper(step: Step): boolean {
  const isNamed = /claude(?!-permdiff)/i.test(usesOf(step)?.name ?? "");
  const signsIn = step.data.secrets === "inherit" || namesPassedBy(step).some((key) => WRAPPER_INPUT.test(key));
  return passesFlags(step) || (isNamed && signsIn);
}

/** Finds the words of a step's input from line `start` on, or in the `with:` of a caller that passes them. */
function locatorOn({ step, caller }: CallChain, start: number): Locate {
  const { file, lines } = step.job.workflow;
  const lineOf = wordFinder(lines, start);
  const own = caller ? JSON.stringify(step.data) : "";
  return (word) => {
    const inputs = caller && !own.includes(word) ? [...inputsOf(caller.step).values()] : [];
    const input = inputs.find(({ text }) => text.includes(word));
    if (!caller || !input) return { file, line: lineOf(word) };
    return locatorOn(caller, caller.step.job.workflow.lineOf([...caller.step.path, "with", input.key]))(word);
  };
}

export async function readActionStep(
  chain: CallChain,
  release: string,
  lookups: Lookups,
): Promise<Omit<WrittenLaunch, "kind" | "name" | "file" | "line">> {
  const { step } = chain;
  const at = (data: Value["data"], ...where: KeyPath): Value =>
    valueIn(step.job.workflow, data, ...step.path, ...where);
  const { expand, untrustedOptions, env } = expressionsOn(chain);
  const inputs = inputsOf(step);
  const input = (name: string): string => expand(inputs.get(name)?.text ?? "").trim();
  const { name: action = "", version = "" } = usesOf(step) ?? {};
  const isWrapper = !usesAction(step);
  const isBase = usesBaseAction(step);
  const isFullAction = !isWrapper && !isBase;
  const isBeforeV1 = !isWrapper && LEGACY_RELEASE.test(release);
  const dropped: WrittenLaunch["dropped"] = [];

  const options: Entries = new Map();
  options.set("version", at(version, "uses")).set(KEYS.noAccessCheck, at(isBase, "uses"));
  if (!usesOriginal(step)) options.set("uses", at(action, "uses"));
  if (!isWholeJob(step)) options.set("env", at(env, "uses"));
  else if (step.data.secrets === "inherit") options.set("secrets", at("inherit", "secrets"));

  // Without a token of the workflow's, the action trades the job's identity for one of the Claude App's.
  const identity = writesOf(chain).find(({ data }) => data === "id-token: write" || data === "write-all");
  if (isFullAction && identity && !input("github_token")) options.set(KEYS.appToken, { ...identity, data: true });

  const starts = isFullAction ? whenItStarts(chain, release, input) : undefined;
  const grants = isFullAction && starts !== "never" ? actionGrants(step, release, input) : undefined;
  if (grants) {
    const where = inputs.has("track_progress") ? ["with", "track_progress"] : ["uses"];
    const byDefault = (data: string): Value => ({ ...at(data, ...where), actionReason: grants.reason });
    if (grants.mode) options.set("permissionMode", byDefault(grants.mode));
    append(options, "allowedTools", at(grants.rules.map(byDefault), "uses"));
  }

  for (const [name, { key, text }] of inputs) {
    const value = at(input(name), "with", key);
    const locate = locatorOn(chain, value.line);
    const isFlags = isWrapper ? holdsFlags(name, input(name)) : name === "claude_args";
    const legacy = isBeforeV1 || isWrapper ? LEGACY_INPUTS.get(name.replace("-", "_")) : undefined;
    const successor = isFullAction && CURRENT_RELEASE.test(release) && REMOVED_INPUTS.get(name);
    if (successor) {
      const why = say`v1 of the action has no such input`;
      dropped.push({ name: key, at: value, what: say`the input ${key}`, why, advice: say`Use ${successor}.` });
    }
    const untrusted =
      isFlags || name.includes("prompt") ? untrustedOptions(isFlags ? "claude_args" : "prompt", text) : [];
    for (const [option, data] of untrusted) append(options, option, { ...value, data });
    if (value.data === "" || HARMLESS_INPUTS.has(name)) continue;
    if (isFlags) dropped.push(...(await addClaudeArgs(options, input(name), locate)).map(cutRule));
    else if (legacy) {
      const items = legacy.endsWith("Tools") ? rulesIn(input(name).replaceAll("\n", ","), locate) : [value];
      append(options, legacy, { ...value, data: items.map((item) => ({ ...item, input: key })) });
    } else if (name === "settings") options.set(KEYS.settingsInput, { ...value, ...locate(input(name).charAt(0)) });
    else if (name === "plugins") options.set(KEYS.pluginsInput, value);
    else options.set(Object.hasOwn(INPUTS, name) ? name : `with.${name}`, value);
  }
  // To answer a mention, the action puts the prompt inside one of its own.
  const runsCommands = !grants && !input("claude_args").includes(NO_SLASH_COMMANDS);
  const file = !isFullAction && lookups.fileAt(input("prompt_file").replace(/^(\.|«.*»)\//, ""));
  const [prompt = input("prompt")] = file ? (await lookups.read([file])).values() : [];
  // A wrapper may do the same, or pass it on as it is.
  const prompts = [prompt, ...(isWrapper ? [""] : [])];
  // As in `${{ draft && '/skim' || '/review' }}`.
  const choice = startsWithPlaceholder(input("prompt")) ? inputs.get("prompt")?.text.split("}}", 1)[0] : undefined;
  prompts.push(...(choice?.match(/(?<=')\/[^']*/g) ?? []));
  const promptCommands = runsCommands ? [...new Set(prompts.map(slashCommandIn))] : [""];
  return { options, dropped, promptCommands, starts, isBeforeV1, form: isWrapper ? "wrapper" : "action" };
}

const cutRule = (at: Value): NonNullable<WrittenLaunch["dropped"]>[number] => ({
  name: String(at.data),
  at,
  what: say`the rule that starts ${String(at.data)}`,
  why: say`the action splits \`claude_args\` at every space outside quotes`,
  advice: say`Put the list of tools in double quotes.`,
});

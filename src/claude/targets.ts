// Approval targets as sets of calls.
import { once, remember, rememberPair } from "../base/collections";
import { ours, type Prose, say } from "../base/prose";
import { anyArguments } from "../engine/patterns/command";
import { type Language, repeat, sequence, union, without } from "../engine/patterns/language";
import { builtIn, FILLER, intendedLanguage, literal, type Pattern } from "../engine/patterns/pattern";
import { languageOf } from "../engine/patterns/regexp";
import {
  BEFORE_PROGRAM,
  CI_WORKFLOWS,
  COMMAND_TARGETS,
  type CommandTarget,
  CREDENTIALS,
  furtherCommandsOf,
  globalOptionOf,
  hasFurtherCommands,
  MCP_TARGET,
  REHEARSAL,
} from "../facts/approval-targets";
import { mcpToolNeedsApproval } from "../reach/programs";
import type { Channel } from "./channels";
import { probePatterns, probesOf } from "./command-effects";
import { clausesOn, guardList } from "./coverage";
import { asOwnHome, belowAnyHome, maySpellHome, withHomeOf } from "./homes";
import type { Permissions } from "./permissions";
import { absolutePath, HOME, isWithin, PROJECT } from "./places";
import type { RuleList } from "./rule-list";

export interface Target {
  /** Our words for a built-in target, or the rule that somebody wrote. */
  name: string;
  isBuiltIn: boolean;
  reason?: string;
  /** Subjects to try before any search. */
  examples: readonly string[];
  /** The calls on `channel` that belong to it, as far as they could meet `rule`. */
  patternsOn(channel: Channel, rule: Pattern): readonly Pattern[];
}

/** Completes "No person is asked before …". */
export const targetWords = ({ name, isBuiltIn, reason }: Pick<Target, "name" | "isBuiltIn" | "reason">): Prose =>
  isBuiltIn ? ours(name) : say`calls that match ${name}${reason ? say` (${reason})` : []}`;

const ownPatterns = new WeakMap<Target, Map<Channel, readonly Pattern[]>>();

/** The calls that a target itself names on a channel, without their other spellings. */
export const namedBy = (target: Target, channel: Channel): readonly Pattern[] =>
  rememberPair(ownPatterns, target, channel, () => target.patternsOn(channel, literal(FILLER)));

const wrappers = once(() => languageOf(BEFORE_PROGRAM.prefix));

const wrappersAtStart = once(() => new RegExp(`^${BEFORE_PROGRAM.prefix.source}`));

const wrapped = new WeakMap<readonly Pattern[], Pattern[]>();

/** `Bash(sudo *)` reaches `git push` as `sudo git push`. So does a rule that starts with a path or a wildcard. */
function behindWrappers(rule: Pattern, patterns: readonly Pattern[]): readonly Pattern[] {
  const [first] = patterns;
  if (!first || !BEFORE_PROGRAM.start.test(rule.prefix)) return patterns;
  const language = (): Language => sequence([wrappers(), union(patterns.map((pattern) => pattern.language()))]);
  return remember(wrapped, patterns, () => [
    builtIn(`wrapped ${patterns.map(({ key }) => key)}`, "", language, first.sample),
  ]);
}

const inEachHome = (rule: Pattern, patterns: readonly Pattern[]): readonly Pattern[] =>
  isWithin(PROJECT, rule.prefix)
    ? patterns
    : [...patterns, ...patterns.flatMap((pattern) => withHomeOf(rule, pattern))];

/** Whether a rule may reach calls of a target that the target's own patterns do not spell. */
export function mayReachOtherSpellings({ family, subject }: Channel, rule: Pattern): boolean {
  if (subject === "path") return isWithin(HOME, rule.prefix) || maySpellHome(rule);
  if (family !== "command") return family === "mcp";
  return BEFORE_PROGRAM.start.test(rule.prefix) || hasFurtherCommands(rule.prefix) || probesOf(rule).runs.length > 0;
}

/**
 * `sudo git push` and `/home/sam/.ssh/config` are other spellings of `git push` and `~/.ssh/config`.
 * Such a call does not count if a guard holds the usual spelling, or if that path was allowed before.
 * The result is then every call that is ruled out for the same reason.
 */
export function heldInUsualSpelling(
  subject: string,
  channel: Channel,
  after: Permissions,
  before?: Permissions,
): Language | undefined {
  const guardOf = (plain: string): Pattern | undefined => {
    const { row, clause } = after.order(channel).match(plain);
    return row.name === "deny" || row.name === "ask" ? clause.pattern : undefined;
  };
  if (channel.family === "command") {
    const start = wrappersAtStart().exec(subject)?.[0];
    const guard = start && guardOf(subject.slice(start.length));
    return guard ? sequence([wrappers(), guard.language()]) : undefined;
  }
  const plain = channel.subject === "path" ? asOwnHome(subject) : undefined;
  if (plain === undefined) return undefined;
  const was = before?.order(channel).match(plain);
  const reason = guardOf(plain) ?? (was?.row.decision === "allow" ? was.clause.pattern : undefined);
  return reason && belowAnyHome(reason);
}

function commandTarget(target: CommandTarget): Target {
  const { name, commands, args, examples } = target;
  const patterns = once(() => commands.map((command) => subcommand(command, args)));
  const patternsOn: Target["patternsOn"] = ({ family }, rule) => {
    if (family !== "command") return [];
    const further = furtherCommandsOf(target, rule.prefix);
    return further.length > 0
      ? further.map((command) => subcommand(command, args, false))
      : behindWrappers(rule, patterns());
  };
  return { name, isBuiltIn: true, examples, patternsOn };
}

const optionsByProgram = new Map<string, Language>();
const globalOptions = (program: string): Language =>
  remember(optionsByProgram, program, () => repeat(languageOf(globalOptionOf(program))));
const rehearsals = once(() => without(languageOf(REHEARSAL.flag), languageOf(REHEARSAL.undone)));

function subcommand(command: string, args: RegExp | undefined, takesOptions = true): Pattern {
  const [program = "", ...words] = command.split(" ");
  const language = (): Language => {
    const verbs = words.flatMap((word) => [...(takesOptions ? [globalOptions(program)] : []), ` ${word}`]);
    return without(sequence([program, ...verbs, args ? languageOf(args) : anyArguments()]), rehearsals());
  };
  return builtIn(`${command} ${args?.source}`, `${program} `, language, command);
}

function filesIn({ folder, files }: { folder: string; files: RegExp }, example: string): Pattern {
  const start = `${absolutePath(folder, PROJECT)}/`;
  return builtIn(folder, start, () => sequence([start, languageOf(files)]), start + example);
}

function pathTarget(name: string, family: Channel["family"], patterns: Pattern[]): Target {
  const patternsOn: Target["patternsOn"] = (channel, rule) =>
    channel.family === family ? inEachHome(rule, patterns) : [];
  return { name, isBuiltIn: true, examples: patterns.map(({ sample }) => sample), patternsOn };
}

function mcpTarget(): Target {
  const { name, forge, tools } = MCP_TARGET;
  const onForge = tools.map((tool) =>
    builtIn(tool, "mcp__", () => sequence([languageOf(forge), tool]), `mcp__github__${tool}`),
  );
  const patternsOn: Target["patternsOn"] = ({ family }, { sample }) => {
    if (family !== "mcp") return [];
    return mcpToolNeedsApproval(sample) ? [literal(sample)] : onForge;
  };
  return { name, isBuiltIn: true, examples: [], patternsOn };
}

export const builtInTargets = once((): Target[] => [
  ...COMMAND_TARGETS.map(commandTarget),
  pathTarget(CI_WORKFLOWS.name, "write", [filesIn(CI_WORKFLOWS, `${FILLER}.yml`)]),
  pathTarget(CREDENTIALS.name, "read", [
    ...CREDENTIALS.files.map((file) => literal(absolutePath(file, PROJECT))),
    filesIn(CREDENTIALS.keys, "id_ed25519"),
  ]),
  mcpTarget(),
]);

const INTERPRETER = [literal(`python3 -c ${FILLER}`)];

/** A rule that admits an interpreter with a made-up program admits every program. */
export const ANY_COMMAND: Target = {
  name: "any command",
  isBuiltIn: true,
  examples: [],
  patternsOn: (channel, rule) =>
    channel.family === "command" && rule.isLiteral ? INTERPRETER : probePatterns("runs", channel, rule),
};

export function withoutExceptions(pattern: Pattern, exceptions: readonly Pattern[]): Pattern {
  if (exceptions.length === 0) return pattern;
  const language = (): Language => without(intendedLanguage(pattern), union(exceptions.map((it) => it.language())));
  return builtIn(
    [pattern, ...exceptions].map(({ key }) => key).join(" but "),
    pattern.prefix,
    language,
    pattern.sample,
  );
}

/** The calls that `rule` would match as a deny rule. */
export function ruleTarget(
  rule: string,
  { reason, except = [] }: { reason?: string; except?: readonly string[] } = {},
): Target {
  const [list, exceptions] = [guardList([rule]), guardList(except)];
  const known = new Map<Channel, Pattern[]>();
  const patternsOn: Target["patternsOn"] = (channel, seenBy) => {
    const patternsOf = (rules: RuleList): Pattern[] => clausesOn(rules, channel).map(({ pattern }) => pattern);
    const patterns = remember(known, channel, () =>
      patternsOf(list).map((it) => withoutExceptions(it, patternsOf(exceptions))),
    );
    if (channel.subject === "path") return inEachHome(seenBy, patterns);
    return channel.family === "command" ? behindWrappers(seenBy, patterns) : patterns;
  };
  return { name: rule, isBuiltIn: false, reason, examples: [], patternsOn };
}

/** An entry of the policy's `approval-targets` or `forbid`. */
export const policyTarget = (entry: { rule: string; reason?: string; except?: readonly string[] }): Target =>
  ruleTarget(entry.rule, entry);

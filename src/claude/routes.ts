// Calls that do what a target names without being spelled like it: `cd infra && terraform apply`, or `cp x PATH`.

import { remember } from "../base/collections";
import { shellPath } from "../base/text";
import { following, type Language, sequence } from "../engine/patterns/language";
import { builtIn, literal, matches, type Pattern } from "../engine/patterns/pattern";
import { describeCommand, PATH, plainCommands, programStarts, writingMcpTool } from "../reach/programs";
import { type Channel, channelNamed, comparable } from "./channels";
import { commandsLike, fixedStart, probesOf } from "./command-effects";
import { absolutePath, PLACE_MARK, readablePath } from "./places";
import { parseScript } from "./shell/parse";
import { namedBy, type Target } from "./targets";

/** What an exact rule's command line holds. */
interface Contents {
  commands: string[];
  writes: string[];
}

const contents = new WeakMap<Pattern, Contents>();

const commandsIn = (line: string): string[][] =>
  parseScript(line).commands.map(({ words }) => words.map(({ value }) => value));

const shellCodeOf = (words: string[]): string[] =>
  describeCommand(words).runs.flatMap(({ kind, language, text }) =>
    kind === "code" && language === "shell" ? text : [],
  );

function contentsOf(rule: Pattern): Contents {
  return remember(contents, rule, () => {
    const commands = commandsIn(rule.sample).flatMap((words) => [words, ...shellCodeOf(words).flatMap(commandsIn)]);
    return {
      commands: commands.flatMap(plainCommands).filter((command) => command !== rule.sample),
      writes: commands.flatMap((words) => describeCommand(words).writes),
    };
  });
}

const starts = new WeakMap<Pattern, ReturnType<typeof programStarts>>();

/** The programs that a wildcard rule starts under another spelling, as `uv run twine *` starts `twine`. */
const indirectPrograms = (rule: Pattern): ReturnType<typeof programStarts> =>
  remember(starts, rule, () => programStarts(fixedStart(rule) ?? "").filter(({ written, name }) => written !== name));

/** Whether `routesTo` can give anything for this rule, whatever the target. */
export function mayHaveRoutes({ family }: Channel, rule: Pattern): boolean {
  if (family !== "command") return family === "mcp" && writingMcpTool(rule.sample) !== undefined;
  if (!rule.isLiteral) return indirectPrograms(rule).length + probesOf(rule).writes.length > 0;
  const { commands, writes } = contentsOf(rule);
  return commands.length + writes.length > 0;
}

/** The calls of `rule`, in a session at the absolute path `cwd`, that reach `target` indirectly. */
export function routesTo(target: Target, channel: Channel, rule: Pattern, cwd: string): Pattern[] {
  if (channel.parameter || !mayHaveRoutes(channel, rule)) return [];
  const paths = namedBy(target, channelNamed("Write"));
  const holds = (path: string): boolean => paths.some((it) => matches(it, absolutePath(path, cwd).toLowerCase()));
  const examples = paths.map(({ sample }) => absolutePath(sample, cwd)).filter(holds);
  if (channel.family === "mcp") return examples.length > 0 ? [literal(writingMcpTool(rule.sample) ?? "")] : [];

  const commands = namedBy(target, channel);
  if (rule.isLiteral) {
    const held = contentsOf(rule);
    const isTarget = (command: string): boolean => commands.some((it) => matches(it, comparable(channel, command)));
    return held.commands.some(isTarget) || held.writes.some(holds) ? [rule] : [];
  }
  return [
    ...indirectPrograms(rule).flatMap(({ written, name }) =>
      commands.filter(({ prefix }) => prefix.startsWith(name)).map((it) => startingWith(it, name, written, channel)),
    ),
    ...examples.flatMap((path) => writingCalls(channel, rule, readablePath(path, cwd))),
  ];
}

function startingWith(command: Pattern, name: string, written: string, channel: Channel): Pattern {
  const start = comparable(channel, written);
  const language = (): Language => sequence([start, following(command.language(), name)]);
  return builtIn(`${command.key} as ${start}`, start, language, written + command.sample.slice(name.length));
}

/** The commands with which a program behind `rule` would write `path`. */
export function writingCalls(channel: Channel, rule: Pattern, path: string): Pattern[] {
  if (channel.family !== "command" || PLACE_MARK.test(path)) return [];
  const word = shellPath(path);
  return probesOf(rule).writes.map((probe) => {
    const at = probe.lastIndexOf(PATH);
    return commandsLike(probe.slice(0, at) + word + probe.slice(at + PATH.length), channel, rule);
  });
}

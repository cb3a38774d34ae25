// Which strings can be the subject of a call at all, and which of them make a good example.
import { once, remember } from "../base/collections";
import { openQuoteIn } from "../base/text";
import { squeeze } from "../engine/patterns/command";
import { accepts, charIn, type Language, repeat, sequence, union, without } from "../engine/patterns/language";
import { FILLER, literalKey, type Pattern } from "../engine/patterns/pattern";
import type { PatternSet } from "../engine/patterns/pattern-set";
import { languageOf } from "../engine/patterns/regexp";
import type { Clause, Subjects } from "../engine/table";
import { EXAMPLE_SUBJECTS } from "../facts/approval-targets";
import { WRITING_FORMS } from "../facts/commands";
import { type Channel, comparable, type Family } from "./channels";
import { absolutePath, HOME, PROJECT } from "./places";
import { WHOLE_TOOL } from "./rule-list";
import { builtInTargets } from "./targets";

const some = (item: Language): Language => sequence([item, repeat(item)]);
const joined = (item: Language, separator: string): Language => sequence([item, repeat(sequence([separator, item]))]);

/** Printable, and no mark of a place. */
const printable = once(() =>
  charIn([
    [0x20, 0x7e],
    [0xa0, 0xdfff],
    [0xe006, 0xffff],
  ]),
);
const charBut = (excluded: RegExp): Language => without(printable(), languageOf(excluded));

/** One command, with its quotes closed and nothing that the shell expands. */
const simpleCommands = once(() => {
  const quoted = [sequence(["'", repeat(charBut(/'/)), "'"]), sequence(['"', repeat(charBut(/["$`\\]/)), '"'])];
  return joined(some(union([charBut(/[ '"$`\\;&|<>()]/), ...quoted])), " ");
});
const allCommands = once(() => joined(some(union([charBut(/ /), charIn([[0xe000, 0xe005]]), sequence(["\n"])])), " "));

const paths = once(() => {
  const name = without(some(charBut(/[/A-Z]/)), languageOf(/\.\.?/));
  const above = PROJECT.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/"));
  return sequence([union([HOME, ...above].map((root) => sequence([root]))), "/", joined(name, "/")]);
});

const hosts = once(() => languageOf(/([a-z0-9-]+\.)+[a-z][a-z0-9-]*/));
const mcpTools = once(() => languageOf(/mcp__[A-Za-z0-9][\w-]*__[A-Za-z0-9][\w-]*/));
const names = once(() => some(charBut(/ /)));

function universesOf({ subject, family }: Channel, pattern: Pattern): Language[] {
  if (subject === "command") {
    return accepts(simpleCommands(), pattern.sample) ? [simpleCommands()] : [simpleCommands(), allCommands()];
  }
  return [subject === "path" ? paths() : subject === "host" ? hosts() : family === "mcp" ? mcpTools() : names()];
}

/** An exact rule approves commands that a wildcard cannot, and a bare tool name more still. */
function findCommand<C extends Clause>(sets: readonly PatternSet<C>[], text: string): C | undefined {
  const squeezed = squeeze(text);
  let clause: C | undefined;
  for (const set of sets) clause ??= set.withKey(WHOLE_TOOL.key);
  for (const set of sets) clause ??= set.withKey(literalKey(text));
  for (const set of sets) clause ??= set.find(squeezed, ({ pattern }) => !pattern.isLiteral || squeezed === text);
  return clause;
}

function findOther<C extends Clause>(sets: readonly PatternSet<C>[], text: string): C | undefined {
  let clause: C | undefined;
  for (const set of sets) clause ??= set.find(text);
  return clause;
}

export const subjectsOf = (channel: Channel): Subjects => ({
  comparable: (subject) => comparable(channel, subject),
  universesOf: (pattern) => universesOf(channel, pattern),
  find: channel.subject === "command" ? findCommand : findOther,
});

const examples = new Map<Family, readonly string[]>();

export function exampleSubjects({ family, subject }: Channel): readonly string[] {
  if (subject === "none") return [];
  return remember(examples, family, () => {
    if (family === "command") {
      const targets = builtInTargets().flatMap((target) => target.examples.filter((text) => !text.startsWith("/")));
      return [...targets, ...EXAMPLE_SUBJECTS.command, ...WRITING_FORMS];
    }
    if (family === "write" || family === "read")
      return EXAMPLE_SUBJECTS[family].map((path) => absolutePath(path, PROJECT));
    return family === "network" ? EXAMPLE_SUBJECTS.host : family === "mcp" ? [`mcp__${FILLER}__${FILLER}`] : [];
  });
}

/** The rule's own sample with an option that writes, as `git diff HEAD --output=x` for `git diff HEAD *`. */
export function writingVariants({ sample, prefix }: Pattern): string[] {
  // Inside quotes, an option is only text.
  if (openQuoteIn(prefix)) return [];
  return WRITING_FORMS.flatMap((form) => {
    const option = form.indexOf(" -");
    return option > 0 && sample.startsWith(form.slice(0, option + 1))
      ? sample.replace(FILLER, form.slice(option + 1))
      : [];
  });
}

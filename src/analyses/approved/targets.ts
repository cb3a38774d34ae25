// The approval targets among the commands that a task or script reaches, each with the chain that leads there.
import { distinctBy, remember } from "../../base/collections";
import { excerpt } from "../../base/excerpt";
import { joinedBy, type Prose, say } from "../../base/prose";
import { channelNamed } from "../../claude/channels";
import type { Permissions } from "../../claude/permissions";
import { PROJECT } from "../../claude/places";
import { namedBy, type Target, targetWords } from "../../claude/targets";
import { matches } from "../../engine/patterns/pattern";
import { type Command, chainOf, type Reach, type Step } from "../../reach";
import { approvalTargetsOf, describeCommand, plainCommands } from "../../reach/programs";

interface ReachedTarget {
  /** The target's name, or the ask rule. */
  key: string;
  /** Completes "No person is asked before …". */
  words: Prose;
  command: Command;
}

/** A build that clears its own output, as `rm -rf dist` does, deletes nothing that a person would be asked about. */
function isTidying(words: string[]): boolean {
  const { name, writes } = describeCommand(words);
  const isBroad = (path: string): boolean =>
    /^(\/(?!(var\/)?tmp\/.)|~|\$\{?HOME\b|\.\.?\/?\*?$|\*$|\.git\/?$)/.test(path);
  return name === "rm" && words[0] !== "sudo" && !writes.some(isBroad);
}

const known = new WeakMap<string[], { spellings: string[]; builtIn: string[] }>();

/** Many tasks lead through the same commands, so each is looked up once. */
const lookUp = (words: string[]): { spellings: string[]; builtIn: string[] } =>
  remember(known, words, () =>
    isTidying(words)
      ? { spellings: [], builtIn: [] }
      : { spellings: plainCommands(words), builtIn: approvalTargetsOf(words) },
  );

/** The first command of each target: the built-in ones, the policy's `named` ones, and the ask rules of `guards`. */
export function targetsIn({ commands }: Reach, named: readonly Target[], guards?: Permissions): ReachedTarget[] {
  const bash = channelNamed("Bash");
  const inside = commands.filter((command) => command.step.file !== undefined || command.step.from !== undefined);
  const found = inside.flatMap((command): ReachedTarget[] => {
    const { spellings, builtIn } = lookUp(command.words);
    const isNamed = (target: Target): boolean =>
      namedBy(target, bash).some((pattern) => spellings.some((text) => matches(pattern, text)));
    const asks = spellings
      .flatMap((text) => guards?.match("Bash", text).ruling ?? [])
      .filter(({ step }) => step === "ask");
    const targets = [...named.filter(isNamed), ...builtIn.map((name) => ({ name, isBuiltIn: true }))];
    const rules = asks.map(({ source }) => ({ name: source?.value ?? "", isBuiltIn: false }));
    return (targets.length > 0 ? targets : rules).map((it) => ({ key: it.name, words: targetWords(it), command }));
  });
  return distinctBy(found, ({ key }) => key);
}

/** From the command line to `step`, as far as it lies in files. */
export const stepsTo = (step: Step): Step[] => chainOf(step).filter(({ file }) => file !== undefined);

/** "`npm run release` → `package.json:7` → `npm publish`" */
export function chainTo(command: string, step: Step, last: string | readonly string[]): Prose {
  const places = [...new Set(stepsTo(step).map(({ file, line }) => `${file}:${line}`))];
  const shown = places.length > 4 ? [...places.slice(0, 2), "…", ...places.slice(-1)] : places;
  const links = [excerpt(command.replaceAll(`${PROJECT}/`, "")), ...shown, excerpt(last)].map((link) => say`${link}`);
  return joinedBy(" → ", links);
}

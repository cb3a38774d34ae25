// Configuration that does not do what it says. `audit` lists every trap, and `diff` those that a change brings in.
import { distinctBy, lowerBound } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { Model } from "../../claude/model";
import type { Config } from "../../config/types";
import { changedPaths } from "../../source/changed-paths";
import { budgetFor } from "../budgets";
import { type Change, fromNothing, ownSettings, type PolicyOptions } from "../change";
import { commandLineOf } from "../diff/beyond-calls/hooks/handlers";
import { type Finding, finding } from "../finding";
import { type OwnedHook, ownedHooks } from "./owned-hooks";
import { replacementOf } from "./suggestions";
import { type Context, keyOf, type Trap } from "./trap";

function contextsOf({ base, head, policyOptions }: Change): Record<"base" | "head", Context> {
  const budget = budgetFor("traps", policyOptions);
  return {
    base: { model: new Model(base), policyOptions, budget },
    head: { model: new Model(head), policyOptions, budget },
  };
}

const kept = (paths: readonly string[], { isIgnored }: PolicyOptions): readonly string[] =>
  isIgnored ? paths.filter((path) => !isIgnored(path)) : paths;

/** A hook is looked at again when its file changes, or a file that its command names. */
async function introducedGuardTraps({ base, head }: Change, paths: readonly string[]): Promise<Trap[]> {
  const hooks = ownedHooks(head);
  const changed = new Set(hooks.length > 0 ? paths.flatMap((path) => [path, nameOf(path)]) : []);
  const isTouched = ({ hook }: OwnedHook): boolean =>
    [hook.handler.document.file, ...commandLineOf(hook).split(/[\s/"';&|]+/)].some((name) => changed.has(name));
  const touched = hooks.filter(isTouched);
  if (touched.length === 0) return [];
  const { guardTraps } = await import("./guards");
  const traps = await guardTraps(head, touched);
  const known = new Set(
    traps.length > 0 ? (await guardTraps(base, ownedHooks(base).filter(isTouched))).map(keyOf) : [],
  );
  return traps.filter((trap) => !known.has(keyOf(trap)));
}

export async function introducedTraps(change: Change): Promise<Finding[]> {
  const { base, head, policyOptions } = change;
  const paths = kept(changedPaths(base.snapshot, head.snapshot), policyOptions);
  const traps = await introducedGuardTraps(change, paths);
  // Most changes touch no configuration, and need none of the code below.
  const isConfigured = ({ files, launches, pins = [] }: Config): boolean =>
    launches.length + pins.length > 0 || files.some((file) => paths[lowerBound(paths, file)] === file);
  if (isConfigured(head) || isConfigured(base) || paths.some((path) => /claude|AGENTS|\.json$/i.test(path))) {
    const [{ trapsInDefinitions }, { textTraps }] = await Promise.all([import("./definitions"), import("./texts")]);
    traps.push(...trapsInDefinitions(change, contextsOf(change)), ...(await textTraps(paths, head, base.snapshot)));
  }
  return findingsOf(traps, head, policyOptions);
}

/** All the traps of a configuration: those that it would bring into a repository that had none. */
export async function trapsOf(config: Config, policyOptions: PolicyOptions): Promise<Finding[]> {
  const [{ trapsInDefinitions }, { guardTraps }, { textTraps }, { droppedTraps, unreadFrontmatter, unreadSettings }] =
    await Promise.all([import("./definitions"), import("./guards"), import("./texts"), import("./unread")]);
  const change = fromNothing(config, policyOptions);
  const paths = kept(config.setup ? config.files : [...config.snapshot.entries.keys()], policyOptions);
  const traps = [
    ...trapsInDefinitions(change, contextsOf(change)),
    ...(await guardTraps(config, ownedHooks(config))),
    ...(await textTraps(paths, config)),
  ];
  // `diff` has a finding of its own for such a key.
  const unread = [
    ...ownSettings(config).flatMap(({ document, layer }) => unreadSettings(document, layer)),
    ...config.agents.flatMap(({ document }) => unreadFrontmatter("agent", document)),
    ...config.skills.flatMap(({ document }) => unreadFrontmatter("skill", document)),
  ];
  return findingsOf([...traps, ...droppedTraps(unread)], config, policyOptions);
}

async function findingsOf(traps: Trap[], { snapshot }: Config, { fixes }: PolicyOptions): Promise<Finding[]> {
  const lines = await snapshot.lines(traps.filter(({ edit }) => edit).map(({ file }) => file));
  const onePerKey = distinctBy(traps, (trap) => (trap.key === undefined ? trap : `${trap.file} ${trap.key}`));
  return distinctBy(onePerKey, (trap) => `${trap.principal} ${trap.file} ${keyOf(trap)}`).map((trap) => {
    const { kind, file, line, about, principal, message, advice } = trap;
    const fix = { advice, replacement: replacementOf(trap, lines.get(file)?.[line - 1] ?? "", !fixes?.areApplied) };
    // The same trap in many agents or skills has one id, and so becomes one note.
    const identity = [about, principal ? trap.variant : file];
    return finding({ kind, direction: "note", severity: "low", file, line, principal, message, fix, identity });
  });
}

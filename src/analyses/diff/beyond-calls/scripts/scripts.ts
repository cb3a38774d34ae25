// Walks the commands that a change may affect, on both sides.
import { posix } from "node:path";
import { groupBy, remember } from "../../../../base/collections";
import { canonical, digestOf } from "../../../../base/json";
import type { Config } from "../../../../config/types";
import { PROSE_FILE } from "../../../../facts/scripts";
import { type Reach, type Reached, walk } from "../../../../reach";
import type { Change } from "../../../change";
import { isGuard } from "../hooks/handlers";
import { withoutVoiding } from "../settings-changes";
import { TreeEdits } from "../tree-edits";
import { type Runner, runnersOf, signatureOf } from "./invocations";
import { type Invocation, pluginRootOf, startOf } from "./starts";

export type Side = "base" | "head";
export type Walked = Runner & { reach: Reach };

/** Commands with equal keys reach the same. */
const keyOf = (config: Config, { command, folder, file }: Invocation): string =>
  JSON.stringify([command, folder, pluginRootOf(config, file), String(command).includes("CLAUDE_SKILL_DIR") && file]);

export class Scripts {
  readonly walked: Record<Side, Walked[]> = { base: [], head: [] };
  private readonly reaches: Record<Side, Map<string, Reach>> = { base: new Map(), head: new Map() };

  constructor(
    readonly edits: TreeEdits,
    readonly configs: Record<Side, Config>,
  ) {}

  async follow(side: Side, runners: Runner[]): Promise<void> {
    const config = this.configs[side];
    const groups = [...groupBy(runners, (runner) => keyOf(config, runner))];
    const reaches = await walk(
      config,
      groups.map(([, [runner]]) => startOf(config, runner)),
    );
    for (const [index, [key, same]] of groups.entries()) {
      const reach = reaches[index] as Reach;
      this.reaches[side].set(key, reach);
      for (const runner of same) this.walked[side].push({ ...runner, reach });
    }
  }

  pluginRootOf(side: Side, file: string): string | undefined {
    return pluginRootOf(this.configs[side], file);
  }

  /** `undefined` for a command that the change cannot affect. */
  reachOf(side: Side, invocation: Invocation): Reach | undefined {
    return this.reaches[side].get(keyOf(this.configs[side], invocation));
  }

  /** A script that the command itself names, and that the other side does not have. */
  isOnlyOn(side: Side, { step, role, path }: Reached): boolean {
    return role === "code" && !step.from && !this.configs[side === "base" ? "head" : "base"].snapshot.entries.has(path);
  }

  /** The command with a blank for such a script, if it has one. Where that is equal on both sides, the script was renamed. */
  withoutScriptName(side: Side, invocation: Invocation): string | undefined {
    const script = this.reachOf(side, invocation)?.files.find((it) => this.isOnlyOn(side, it));
    const path = script && posix.relative(invocation.folder || ".", script.path);
    return path && JSON.stringify(invocation.command).replace(path, `\0${script.language}`);
  }

  /** For an id: an approval of a command must lapse when a file that it names changes. Deeper files have findings of their own. */
  fingerprint(...invocations: Invocation[]): string[] {
    const named = invocations
      .flatMap((invocation) => this.reachOf("head", invocation)?.files ?? [])
      .filter(({ step, role, path }) => !step.from && !(role === "data" && PROSE_FILE.test(path)));
    const edits = named.flatMap(({ path }) => this.edits.at(path));
    return [...new Set(edits.map(({ file, after }) => digestOf([[file, after]])))].sort();
  }
}

const known = new WeakMap<Change, Promise<Scripts>>();

export const scriptsOf = (given: Change): Promise<Scripts> =>
  remember(known, given, async () => {
    const change = { base: given.base, head: withoutVoiding(given) };
    const scripts = new Scripts(new TreeEdits(change.base, change.head), change);
    const [base, head] = [runnersOf(change.base), runnersOf(change.head)];
    if (base.length + head.length === 0) return scripts;
    const isAffected = affected(scripts);
    await Promise.all([
      scripts.follow("base", base.filter(isAffected(change.base, head))),
      scripts.follow("head", head.filter(isAffected(change.head, base))),
    ]);
    return scripts;
  });

const documentsIn = ({ settings, agents, skills, servers }: Config): string[] =>
  [...settings, ...agents, ...skills, ...servers.map(({ definition }) => definition)].map(
    ({ document }) => document.file,
  );

/** Any file may be run or imported, so only a change to the configuration itself rules a command out unread. */
function affected({
  edits,
  configs: { base, head },
}: Scripts): (config: Config, others: Runner[]) => (runner: Runner) => boolean {
  const configuration = new Set([...documentsIn(base), ...documentsIn(head)]);
  const touches = new Map<string, boolean>();
  const touchesFiles = (folder: string): boolean =>
    remember(touches, folder, () => edits.pathsWithin(folder).some((path) => !configuration.has(path)));
  const variablesOf = ({ settings }: Config): string => canonical(settings.map(({ document }) => document.data.env));
  const changesVariables = variablesOf(base) !== variablesOf(head);
  return (config, others) => {
    const kept = new Set(others.filter(({ hook, helper }) => hook || helper).map(signatureOf));
    return (runner) => {
      const { hook, helper, command, file } = runner;
      const staysInPlugin = config.setup?.plugin !== undefined && config.links.size === 0;
      if (touchesFiles(staysInPlugin ? (pluginRootOf(config, file) ?? "") : "")) return true;
      if (!hook) return !!helper && !kept.has(signatureOf(runner));
      return (
        !kept.has(signatureOf(runner)) || (isGuard(hook) && (changesVariables || /\.(md|json)\b/.test(String(command))))
      );
    };
  };
}

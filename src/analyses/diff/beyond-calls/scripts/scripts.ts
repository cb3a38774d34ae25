// Walks the commands that a change may affect, on both sides.
import { posix } from "node:path";
import { distinctBy, groupBy, once, remember } from "../../../../base/collections";
import { canonical, digestOf } from "../../../../base/json";
import { inFolder } from "../../../../base/paths";
import { isSampleFolder } from "../../../../config/places";
import type { Config } from "../../../../config/types";
import { PROSE_FILE } from "../../../../facts/scripts";
import { type Reach, type Reached, walk } from "../../../../reach";
import { shellWord } from "../../../../reach/contexts";
import { type Manifest, withOneLauncher } from "../../../../reach/programs";
import { manifestIn } from "../../../../reach/tasks/json";
import type { Change } from "../../../change";
import type { Finding } from "../../../finding";
import { cappedAt } from "../../sample-folders";
import { isGuard } from "../hooks/handlers";
import type { KeyOwner } from "../keys";
import { withoutVoiding } from "../settings-changes";
import { TreeEdits } from "../tree-edits";
import { guardedFiles, withAlteredGuards } from "./guarded-files";
import { helperRunner, type Runner, runnersOf, signatureOf } from "./invocations";
import { editOfHelper } from "./spelling";
import { type Invocation, pluginRootOf, startOf } from "./starts";

export type Side = "base" | "head";
export type Walked = Runner & { reach: Reach };

/** Commands with equal keys reach the same. */
const keyOf = (config: Config, { command, folder, file }: Invocation): string =>
  JSON.stringify([command, folder, pluginRootOf(config, file), String(command).includes("CLAUDE_SKILL_DIR") && file]);

/** For fewer commands than this, a shared walk is not worth its rounds of reads. */
const LEAST_SHARING = 4;
const SCRIPT_AND_WORDS = /^([^;&|<>`()\n]*?\.(?:[cm]?[jt]s|py)"?)(?: [\w:/=-]+)+$/;

/** `node run.js "$@"`, for `node run.js lint`. */
function withAnyArguments({ command, folder, file }: Invocation): Invocation {
  const line = typeof command === "string" ? command : command.map(shellWord).join(" ");
  const [, start] = SCRIPT_AND_WORDS.exec(line) ?? [];
  return { command: start ? `${start} "$@"` : command, folder, file };
}

export class Scripts {
  readonly walked: Record<Side, Walked[]> = { base: [], head: [] };
  private readonly reaches: Record<Side, Map<string, Reach>> = { base: new Map(), head: new Map() };
  private readonly manifests = new Map<string, Manifest>();
  /** A guard that only the head has, or that reaches more there, has a finding of its own. */
  private readonly guarded = once(() => guardedFiles(this.configs.base));
  private formerPaths = new Map<string, string>();

  constructor(
    readonly edits: TreeEdits,
    readonly configs: Record<Side, Config>,
  ) {}

  /** `changed` commands are compared word by word, so each of them is walked as it is written. */
  async follow(side: Side, runners: Runner[], changed: ReadonlySet<Runner>): Promise<void> {
    const config = this.configs[side];
    const known = this.reaches[side];
    const reachesOf = async (commands: Invocation[]): Promise<Reach[]> => {
      const starts = commands.map((it) => startOf(config, it));
      const reaches = await walk(config, starts);
      if (reaches.every(({ changes }) => changes.size === 0)) return reaches;
      const guarded = await this.guarded();
      return reaches.map((reach) => withAlteredGuards(reach, guarded));
    };
    const commands = [...groupBy(runners, (runner) => keyOf(config, runner)).values()];
    const kept = commands.flatMap((same) => (same.some((it) => changed.has(it)) ? [] : same[0]));
    // Dozens of hooks may start one script, each with its own name. Mostly that name does not alter what is reached.
    const families = [...groupBy(kept, (it) => keyOf(config, withAnyArguments(it))).values()].filter(
      (family) => family.length >= LEAST_SHARING,
    );
    const general = await reachesOf(families.map(([first]) => withAnyArguments(first)));
    for (const [index, reach] of general.entries()) {
      const [script, another] = reach.files.filter(({ step }) => !step.from);
      if (script?.ignoresArguments && !another)
        for (const runner of families[index] ?? []) known.set(keyOf(config, runner), reach);
    }
    const others = commands.map(([first]) => first).filter((it) => !known.has(keyOf(config, it)));
    for (const [index, reach] of (await reachesOf(others)).entries())
      known.set(keyOf(config, others[index] as Runner), reach);
    this.walked[side] = commands
      .flat()
      .map((runner) => ({ ...runner, reach: known.get(keyOf(config, runner)) as Reach }));
  }

  /** Reads the package.json of each of these commands that a package manager starts. */
  async readManifests(side: Side, runners: Runner[]): Promise<void> {
    const paths = runners.flatMap(({ command, folder }) =>
      /\b(npx|npm|pnpm|yarn|bunx?)\b/.test(String(command)) ? inFolder(folder, "package.json") : [],
    );
    // A plugin runs in somebody else's project.
    if (paths.length === 0 || this.configs[side].setup) return;
    for (const [path, text] of await this.configs[side].snapshot.read([...new Set(paths)]))
      this.manifests.set(`${side} ${path}`, manifestIn(text));
  }

  manifestAt(side: Side, folder: string): Manifest {
    return this.manifests.get(`${side} ${inFolder(folder, "package.json")}`) ?? manifestIn("{}");
  }

  /** The words, with one spelling for the ways in which package managers start a program. */
  plainWords(side: Side, folder: string, words: readonly string[]): string[] {
    return withOneLauncher(words, this.manifestAt(side, folder));
  }

  /** What the comparison of keys needs to know of the commands among them. */
  helpersIn(folder: string): Pick<KeyOwner, "scriptsOf" | "editOfCommand"> {
    return {
      scriptsOf: (command) => this.fingerprint(helperRunner(command, folder)),
      editOfCommand: (was, now) => editOfHelper(was, now, folder, this),
    };
  }

  isInSample({ folder }: Runner): boolean {
    return !this.configs.head.setup && isSampleFolder(folder);
  }

  /** A finding about what `runner` runs is at most medium in a folder of tests, examples or templates. */
  capped(runner: Runner, found: Finding): Finding {
    return this.isInSample(runner) ? cappedAt(runner.folder, found) : found;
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

  async findRenames(): Promise<void> {
    const onlyOn = (side: Side): Reached[] => {
      const reaches = [...new Set(this.reaches[side].values())];
      const scripts = reaches.flatMap(({ files }) => files.filter((it) => this.isOnlyOn(side, it)));
      return distinctBy(scripts, ({ path }) => path);
    };
    const [gone, added] = [onlyOn("base"), onlyOn("head")];
    if (gone.length > 0 && added.length > 0)
      this.formerPaths = await (await import("./renames")).formerPathsOf(gone, added, this.configs);
  }

  /** Where the base keeps a script that a command names, if it has moved with its logic unchanged. */
  formerPathOf(path: string): string {
    return this.formerPaths.get(path) ?? path;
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
      .filter(
        ({ step, role, path, isOnlyTested }) =>
          !step.from && !isOnlyTested && role !== "project" && !(role === "data" && PROSE_FILE.test(path)),
      );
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
    const followOn = (side: Side, own: Runner[], others: Runner[]): Promise<void>[] => {
      const kept = new Set(others.map(signatureOf));
      const changed = new Set(own.filter((runner) => !kept.has(signatureOf(runner))));
      const wanted = own.filter((runner) => changed.has(runner) || isAffected(change[side], runner));
      return [scripts.follow(side, wanted, changed), scripts.readManifests(side, [...changed])];
    };
    await Promise.all([...followOn("base", base, head), ...followOn("head", head, base)]);
    await scripts.findRenames();
    return scripts;
  });

const documentsIn = ({ settings, agents, skills, servers }: Config): string[] =>
  [...settings, ...agents, ...skills, ...servers.map(({ definition }) => definition)].map(
    ({ document }) => document.file,
  );

/** Whether a change may bear on a command that it leaves as it is. Any file but the configuration may be run or imported. */
function affected({ edits, configs: { base, head } }: Scripts): (config: Config, runner: Runner) => boolean {
  const configuration = new Set([...documentsIn(base), ...documentsIn(head)]);
  const touches = new Map<string, boolean>();
  const touchesFiles = (folder: string): boolean =>
    remember(touches, folder, () => edits.pathsWithin(folder).some((path) => !configuration.has(path)));
  const variablesOf = ({ settings }: Config): string => canonical(settings.map(({ document }) => document.data.env));
  const changesVariables = variablesOf(base) !== variablesOf(head);
  return (config, { hook, command, file }) => {
    const staysInPlugin = config.setup?.plugin !== undefined && config.links.size === 0;
    if (touchesFiles(staysInPlugin ? (pluginRootOf(config, file) ?? "") : "")) return true;
    return !!hook && isGuard(hook) && (changesVariables || /\.(md|json)\b/.test(String(command)));
  };
}

import { once, remember } from "../../../../base/collections";
import { digestOf, textOf } from "../../../../base/json";
import { foldersAbove } from "../../../../base/paths";
import { type Prose, say } from "../../../../base/prose";
import type { Declared } from "../../../../config/document";
import { commandWordsOf } from "../../../../config/servers";
import type { Config, Hook, Plugin, Server, Settings } from "../../../../config/types";
import { SETTINGS } from "../../../../facts/keys/settings";
import type { KeyFact } from "../../../../facts/keys/vocabulary";
import { isGuard } from "../hooks/handlers";
import { type Layers, layersAt, layersOf } from "../keys";
import { documentsOf, settingsByFolder } from "../scopes";
import type { FileEdit, TreeEdits } from "../tree-edits";
import { type Invocation, type Named, namedFiles } from "./named-files";

/** A command that Claude Code runs with nobody asking for it. */
export interface Runner extends Invocation {
  /** Such as "the `Stop` hook". */
  title: Prose;
  isGuard?: boolean;
}

export type Use = Named & { runner: Runner };

const commandOf = (fields: Record<string, unknown>): Invocation["command"] =>
  fields.args === undefined ? textOf(fields.command) : commandWordsOf(fields);

export const hookRunner = (hook: Hook, folder: string): Runner => ({
  command: commandOf(hook.handler.value),
  folder,
  file: hook.handler.document.file,
  title: say`the ${hook.event} hook`,
  isGuard: isGuard(hook),
});

export const serverRunners = ({ folder, name, definition: { value, document } }: Server): Runner[] =>
  [commandOf(value), textOf(value.headersHelper)].map((command) => ({
    command,
    folder,
    file: document.file,
    title: say`the MCP server ${name}`,
  }));

export const helperRunner = ({ value, document, path }: Declared<unknown>, folder: string): Runner => ({
  command: textOf(value),
  folder,
  file: document.file,
  title: say`${path.join(".")}`,
});

function helpersIn(fact: KeyFact, layers: Layers): Declared<unknown>[] {
  if (fact?.shape === "value" && fact.shows === "command") return layers.head.slice(-1);
  if (fact?.shape !== "group" || layers.head.length === 0) return [];
  return Object.entries(fact.keys).flatMap(([key, inner]) => helpersIn(inner, layersAt(layers, [key])));
}

/** The helper commands that take effect under these files. */
export const helpersOf = (files: Settings[]): Declared<unknown>[] =>
  helpersIn(SETTINGS, layersOf([], documentsOf(files)));

export function runnersOf(config: Config): Runner[] {
  const { settings, agents, skills, plugins, launches, servers } = config;
  const scopes = [...settingsByFolder(config), ...launches.map((launch) => ["", launch.settings] as const)];
  const hookOwners = [...settings, ...agents, ...skills, ...plugins, ...launches.flatMap((launch) => launch.settings)];
  return [
    ...hookOwners.flatMap(({ hooks, folder }) => hooks.map((hook) => hookRunner(hook, folder))),
    ...scopes.flatMap(([folder, files]) => helpersOf(files).map((helper) => helperRunner(helper, folder))),
    ...[...servers, ...[...agents, ...launches].flatMap((owner) => owner.servers)].flatMap(serverRunners),
    ...skills.flatMap(({ injected, name, folder, document: { file } }) =>
      injected.map(({ command }) => ({ command, folder, file, title: say`the skill ${name}` })),
    ),
  ];
}

/** Answers which files a command runs, and which of those the change edits. */
export class Scripts {
  private readonly digests = new Map<string, string[]>();
  private readonly named = new Map<string, Named[]>();

  constructor(
    readonly edits: TreeEdits,
    private readonly plugins: readonly Plugin[],
  ) {}

  readonly pluginRoots = once(() => new Set(this.plugins.map(({ root }) => root)));

  private namedBy({ command, folder, file }: Invocation): Named[] {
    const isPlaced = String(command).includes("CLAUDE_SKILL_DIR") || String(command).includes("CLAUDE_PLUGIN_ROOT");
    const key = JSON.stringify([command, folder, isPlaced && file]);
    return remember(this.named, key, () => {
      const pluginRoot = foldersAbove(file).find((above) => this.pluginRoots().has(above));
      return namedFiles({ command, folder, file, pluginRoot });
    });
  }

  /** Guards and code first. Only a guard's inputs count: any other command may read what it likes. */
  usesOf(runners: Runner[]): Use[] {
    const weightOf = ({ role, runner }: Use): number => (role === "input" ? 0 : 2) + (runner.isGuard ? 1 : 0);
    return runners
      .flatMap((runner) => this.namedBy(runner).map((named) => ({ ...named, runner })))
      .filter((use) => weightOf(use) > 0)
      .sort((a, b) => weightOf(b) - weightOf(a));
  }

  editsTo({ path, role }: Named): FileEdit[] {
    return role === "code folder" ? this.edits.below(path) : this.edits.at(path);
  }

  /** For an id: an approval of a command must lapse when the script behind it changes. */
  fingerprint(...invocations: Invocation[]): string[] {
    const digests = invocations
      .flatMap((invocation) => this.namedBy(invocation))
      .flatMap((named) =>
        remember(this.digests, `${named.role}\0${named.path}`, () => {
          const edits = this.editsTo(named).map(({ file, after }) => [file, after]);
          return edits.length > 0 ? [digestOf(edits)] : [];
        }),
      );
    return [...new Set(digests)].sort();
  }
}

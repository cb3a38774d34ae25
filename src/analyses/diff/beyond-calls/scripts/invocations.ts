// The commands that Claude Code runs with nobody asking for them.
import { canonical, textOf } from "../../../../base/json";
import { ours, type Prose, say } from "../../../../base/prose";
import type { Declared } from "../../../../config/document";
import { commandWordsOf } from "../../../../config/servers";
import type { Config, Hook, Server, Settings } from "../../../../config/types";
import { SETTINGS } from "../../../../facts/keys/settings";
import type { KeyFact } from "../../../../facts/keys/vocabulary";
import { type KeyValues, keysIn, keyValuesOf, valuesAt } from "../keys";
import { documentsOf, settingsByFolder } from "../settings-changes";
import type { Invocation } from "./starts";

export interface Runner extends Invocation {
  /** Such as "the `Stop` hook". */
  title: Prose;
  /** The event of a hook, the key of a helper, or the name of a server, skill or plugin's program. */
  owner: string;
  /** All that its declaration says, where that is more than the command. */
  declared?: unknown;
  hook?: Hook;
  isServer?: boolean;
}

const commandOf = (fields: Record<string, unknown>): Invocation["command"] =>
  fields.args === undefined ? textOf(fields.command) : commandWordsOf(fields);

export const hookRunner = (hook: Hook, folder: string): Runner => ({
  command: commandOf(hook.handler.value),
  folder,
  file: hook.handler.document.file,
  title: say`the ${hook.event} hook`,
  owner: `hook ${hook.event}`,
  declared: [hook.matcher?.value, hook.handler.value],
  hook,
});

export const serverRunners = ({ folder, name, definition: { value, document } }: Server): Runner[] =>
  [commandOf(value), textOf(value.headersHelper)].map((command) => ({
    command,
    folder,
    file: document.file,
    title: say`the MCP server ${name}`,
    owner: `server ${name}`,
    declared: value,
    isServer: true,
  }));

export const helperRunner = ({ value, document, path }: Declared<unknown>, folder: string): Runner => ({
  command: textOf(value),
  folder,
  file: document.file,
  title: say`${path.join(".")}`,
  owner: path.join("."),
});

function helpersIn(fact: KeyFact, keyValues: KeyValues): Declared<unknown>[] {
  if (fact?.shape === "value" && fact.shows === "command") return keyValues.head.slice(-1);
  if (fact?.shape !== "group" || keyValues.head.length === 0) return [];
  const present = keysIn(keyValues);
  return Object.entries(fact.keys).flatMap(([key, inner]) =>
    present.has(key) ? helpersIn(inner, valuesAt(keyValues, [key])) : [],
  );
}

/** The helper commands that take effect under these files. */
export const helpersOf = (files: Settings[]): Declared<unknown>[] =>
  helpersIn(SETTINGS, keyValuesOf([], documentsOf(files)));

export function runnersOf(config: Config): Runner[] {
  const { settings, agents, skills, plugins, launches, servers } = config;
  const scopes = [...settingsByFolder(config), ...launches.map((launch) => ["", launch.settings] as const)];
  const hookOwners = [...settings, ...agents, ...skills, ...plugins, ...launches.flatMap((launch) => launch.settings)];
  return [
    ...hookOwners.flatMap(({ hooks, folder }) => hooks.map((hook) => hookRunner(hook, folder))),
    ...scopes.flatMap(([folder, files]) => helpersOf(files).map((helper) => helperRunner(helper, folder))),
    ...[...servers, ...[...agents, ...launches].flatMap((owner) => owner.servers)].flatMap(serverRunners),
    ...skills.flatMap(({ injected, name, folder, document: { file } }) =>
      injected.map(({ command }) => ({ command, folder, file, title: say`the skill ${name}`, owner: `skill ${name}` })),
    ),
    ...plugins.flatMap(({ programs, folder }) =>
      programs.map(({ kind, name, definition: { value, document } }) => ({
        command: commandOf(value),
        folder,
        file: document.file,
        title: say`the ${ours(kind)} ${name}`,
        owner: `${kind} ${name}`,
      })),
    ),
  ].filter(({ command }) => command !== "");
}

/** Equal for a command that a change leaves as it is. */
export const signatureOf = ({ file, owner, declared, command }: Runner): string =>
  canonical([file, owner, declared, command]);

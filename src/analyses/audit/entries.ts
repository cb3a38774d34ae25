// The full inventory: each rule, hook, server, plugin and launch, with the line that declares it.

import { excerpt, originOf } from "../../base/excerpt";
import { listOf } from "../../base/json";
import { ours, type Prose, say } from "../../base/prose";
import type { Model } from "../../claude/model";
import { type Declared, declaredAt, membersOf, type Place, placeAt, placeOf } from "../../config/document";
import { commandWordsOf } from "../../config/servers";
import type { Hook, PermissionSettings, Plugin, Server, Settings } from "../../config/types";
import { MARKETPLACE_KEYS } from "../../facts/project-files";
import { ownSettings } from "../change";
import { titleOf, whatItDoes } from "../diff/beyond-calls/hooks/handlers";
import { helpersOf } from "../diff/beyond-calls/scripts/invocations";
import { serverApprovalsIn } from "../diff/beyond-calls/server-approvals";
import { areHooksOff } from "./guard-hooks";

export interface Entry {
  kind:
    | ("grant" | "ask" | "deny" | "mode" | "directory")
    | ("hook" | "helper" | "mcp-server" | "injected-command")
    | ("agent" | "plugin" | "marketplace" | "launch");
  /** A rule, an event, or the name of a server, agent, plugin or launch. */
  name: string;
  /** What it runs, where it connects or comes from, or the tools that it lists. Credentials are masked. */
  detail?: string;
  /** The agent, skill, launch or plugin that it belongs to. */
  owner?: string;
  /** Lines cost a second parse, and most reports need few of them. */
  place: () => Place;
  /** If it runs with nobody asking for it, a sentence that says so. */
  automatic?: Prose;
}

const at = (declared: Declared<unknown>) => (): Place => placeOf(declared);

const named = (kind: Entry["kind"], owner: string | undefined, ...values: (Declared<string> | undefined)[]): Entry[] =>
  values.flatMap((each) => (each ? [{ kind, name: each.value, owner, place: at(each) }] : []));

const permissionEntries = (permissions: PermissionSettings, owner?: string): Entry[] => [
  ...permissions.allow.flatMap((rule) => named("grant", owner, rule)),
  ...permissions.ask.flatMap((rule) => named("ask", owner, rule)),
  ...permissions.deny.flatMap((rule) => named("deny", owner, rule)),
  ...permissions.directories.flatMap((path) => named("directory", owner, path)),
  ...named("mode", owner, permissions.mode),
];

/** Variables and headers are left out, since any of their values may be a credential. */
function detailOf(definition: Record<string, unknown>): string {
  const { command, url, server, tool, type } = definition;
  if (command !== undefined) return excerpt(commandWordsOf(definition));
  return excerpt(url ?? (server ? [server, tool] : (type ?? "")));
}

const hookEntry = (hook: Hook, owner: string | undefined, isOn: boolean): Entry => ({
  kind: "hook",
  name: hook.matcher?.value ? `${hook.event} ${hook.matcher.value}` : hook.event,
  detail: detailOf(hook.handler.value),
  owner,
  place: at(hook.handler),
  automatic: isOn ? say`${titleOf(hook)} ${whatItDoes(hook)}` : undefined,
});

function serverEntry({ name, definition }: Server, owner: string | undefined, start = "approved"): Entry {
  const { command, url } = definition.value;
  const detail = detailOf(definition.value);
  const action = command === undefined ? say`connects to ${originOf(url) ?? "a URL"}` : say`runs ${detail}`;
  const when = ours(start === "prompted" ? ", once approved or when headless" : "");
  const automatic = start === "disabled" ? undefined : say`MCP server ${name} ${action}${when}`;
  return { kind: "mcp-server", name, detail, owner, place: at(definition), automatic };
}

const helperEntry = (name: string, command: Declared<unknown>, detail: string, owner?: string): Entry => {
  return { kind: "helper", name, detail, owner, place: at(command), automatic: say`${name} runs ${detail}` };
};

function settingsEntries(file: Settings, owner?: string): Entry[] {
  const members = (...keys: string[]): [string, Declared<unknown>][] =>
    keys.flatMap((key) => membersOf(declaredAt(file.document, key)));
  return [
    ...helpersOf([file]).map((helper) => helperEntry(helper.path.join("."), helper, excerpt(helper.value), owner)),
    ...members("enabledPlugins")
      .filter(([, { value }]) => value)
      .map(([name, entry]): Entry => {
        const automatic = say`Plugin ${name} may bring hooks and servers of its own`;
        return { kind: "plugin", name, detail: "enabled", owner, place: at(entry), automatic };
      }),
    ...members(...MARKETPLACE_KEYS).map(([name, entry]): Entry => {
      const [, source] = membersOf(entry).find(([key]) => key === "source") ?? [];
      return { kind: "marketplace", name, detail: excerpt(source?.value ?? ""), owner, place: at(entry) };
    }),
  ];
}

const pluginEntries = ({ name, root, manifest, programs }: Plugin): Entry[] => [
  ...(manifest ? [{ kind: "plugin" as const, name, detail: root || ".", place: at(manifest) }] : []),
  ...programs.map(({ kind, name: own, definition }) =>
    helperEntry(`${kind} ${own}`, definition, detailOf(definition.value), `plugin:${name}`),
  ),
];

export function entriesOf(model: Model): Entry[] {
  const { config } = model;
  const startOf = serverApprovalsIn(config);
  const hooksOf = ({ hooks, folder }: { hooks: Hook[]; folder: string }, owner?: string): Entry[] =>
    hooks.map((hook) => hookEntry(hook, owner, !areHooksOff(model.session(folder))));
  return [
    ...ownSettings(config).flatMap((file) => [
      ...permissionEntries(file.permissions),
      ...hooksOf(file),
      ...settingsEntries(file),
    ]),
    ...config.servers.map((server) => serverEntry(server, undefined, startOf(server))),
    ...config.plugins.flatMap((plugin) => [...pluginEntries(plugin), ...hooksOf(plugin, `plugin:${plugin.name}`)]),
    ...config.agents.flatMap((agent): Entry[] => {
      const { name, tools, disallowedTools, mode, servers } = agent;
      const owner = `agent:${name}`;
      const detail = listOf(tools?.map(({ value }) => value) ?? "*").join(", ");
      return [
        { kind: "agent", name, detail, owner, place: () => placeAt(agent, "tools") },
        ...named("deny", owner, ...disallowedTools),
        ...named("mode", owner, mode),
        ...hooksOf(agent, owner),
        ...servers.map((server) => serverEntry(server, owner)),
      ];
    }),
    ...config.skills.flatMap((skill): Entry[] => {
      const { name, allowedTools, disallowedTools, injected, document } = skill;
      const owner = `skill:${name}`;
      return [
        ...named("grant", owner, ...allowedTools),
        ...named("deny", owner, ...disallowedTools),
        ...hooksOf(skill, owner),
        ...injected.map(({ command, line }): Entry => {
          const detail = excerpt(command);
          const automatic = say`Skill ${name} runs ${detail} as it loads, if the rules allow it`;
          return {
            kind: "injected-command",
            name,
            detail,
            owner,
            place: () => ({ file: document.file, line }),
            automatic,
          };
        }),
      ];
    }),
    ...config.launches.flatMap((launch): Entry[] => {
      const owner = launch.principal;
      const detail = `mode ${model.permissionsOf(owner)?.mode}`;
      return [
        { kind: "launch", name: launch.name, detail, owner, place: () => placeAt(launch) },
        ...[...launch.userSettings, ...launch.permissions].flatMap((each) => permissionEntries(each, owner)),
        ...launch.settings.flatMap((file) => [...hooksOf(file, owner), ...settingsEntries(file, owner)]),
        ...launch.servers.map((server) => serverEntry(server, owner)),
      ];
    }),
  ];
}

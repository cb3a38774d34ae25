// Compares every configuration that a change touches, and reports what several of them share once.

import { distinctBy, groupBy } from "../../base/collections";
import { canonical, digestOf, recordOf } from "../../base/json";
import { emptyConfig } from "../../config/reader";
import type { Config, Configs } from "../../config/types";
import type { PolicyOptions } from "../change";
import { ownSettings } from "../change";
import type { Finding } from "../finding";
import { linesIn, type Pair, pairBy, withRenames } from "../pairs";
import { actionOf } from "./beyond-calls/hooks/handlers";
import { differences, merged, weightOf } from "./compare";
import { formerFileExplainer } from "./former-files";

/** The findings of every configuration, each paired with its former self. */
export async function compareAll(
  [base, ...before]: Configs,
  [head, ...after]: Configs,
  policyOptions: PolicyOptions,
): Promise<Finding[]> {
  const compared = async (pair: Pair<Config>): Promise<Finding[]> => {
    const { plugin, installs } = pair.base?.setup ?? {};
    // Nobody installs a plugin or a template that is gone.
    if (!pair.head && (plugin || installs?.to === ".claude")) return [];
    const { setup, settings = [] } = pair.head ?? pair.base ?? {};
    const filled = (side: Config | undefined, { snapshot, links }: Config): Config => ({
      ...(side ?? { ...emptyConfig(snapshot, links), settings: settings.filter(({ isFromPolicy }) => isFromPolicy) }),
      setup: setup?.managed ? { managed: editedSettingsFile(pair) ?? setup.managed } : setup,
    });
    return differences(filled(pair.base, base), filled(pair.head, head), policyOptions);
  };
  const pairs = withRenames(pairBy(before, after, EVIDENCE, kindOf), pluginLines);
  const withDeparture = async (pair: Pair<Config>): Promise<Finding[]> => [
    ...(await compared(pair)),
    ...(pair.base && leavesItsPlace(pair)
      ? await (await import("./plugin-departures")).departureFindings(pair.base, pair.head, [head, ...after])
      : []),
  ];
  const [found, ...others] = await Promise.all([differences(base, head, policyOptions), ...pairs.map(withDeparture)]);
  const withMoves = formerFileExplainer([base, ...before], [head, ...after], pairs);
  const own = found.map(withMoves);
  const elsewhere = pairs.map((pair, index) => ({
    config: pair.head ?? pair.base ?? head,
    findings: others[index]?.map(withMoves) ?? [],
  }));
  return withoutRepeats(own, elsewhere, pluginServerFiles([base, head], [...before, ...after]));
}

const kindOf = ({ setup = {} }: Config): string => setup.installs?.to ?? Object.keys(setup).join();

const folderOf = ({ setup = {} }: Config): string =>
  setup.plugin ?? setup.installs?.from ?? setup.managed?.replace(/managed-settings\.(json|d\/[^/]*)$/, "/") ?? "";

/** What shows that two configurations of a kind are the same one, best evidence first. */
const EVIDENCE: ((config: Config) => string)[] = [
  // People install an entry, and so follow it to another folder.
  ({ setup, plugins: [plugin] }) =>
    setup?.plugin && plugin?.entry
      ? canonical([plugin.entry.document.file, recordOf(plugin.entry.value).name, plugin.name])
      : "",
  (config) => `${folderOf(config)}\0${config.plugins.map(({ name }) => name)}`,
  ({ setup, plugins }) => (setup?.plugin ? (plugins[0]?.name ?? "") : ""),
  // Many entries of one marketplace may have the source "./". They are one plugin only if that folder has a manifest.
  (config) => (config.setup?.plugin === "." && !config.plugins[0]?.manifest ? "" : folderOf(config)),
  (config) => [...ownSettings(config), ...config.agents, ...config.skills].map(({ id }) => id).join(),
  ({ setup, plugins, servers }) =>
    setup?.plugin
      ? [
          ...plugins.flatMap(({ hooks }) => hooks.map((hook) => hook.event + actionOf(hook))),
          ...servers.map(({ definition }) => canonical(definition.value)),
        ].join()
      : "",
  // A machine has one set of managed settings and a person one folder, so what arrives replaces what leaves.
  ({ setup }) => (setup?.managed || setup?.installs?.to === "~/.claude" ? "successor" : ""),
];

const pluginLines = ({ setup, agents, skills }: Config): string[] =>
  setup?.plugin ? linesIn([...agents, ...skills].map(({ body }) => body).join("\n")) : [];

/** Whether it is a plugin that keeps neither its name nor its folder. */
const leavesItsPlace = ({ base, head }: Pair<Config>): boolean =>
  !!base?.setup?.plugin &&
  base.setup.plugin !== head?.setup?.plugin &&
  base.plugins[0]?.name !== head?.plugins[0]?.name;

/** An example installs one file, so it names one that the change edits. */
function editedSettingsFile({ base, head }: Pair<Config>): string | undefined {
  const files = [...(head?.settings ?? []), ...(base?.settings ?? [])];
  const versions = groupBy(files, ({ path, id }) => `${path}\0${id}`);
  return [...versions.values()].find((same) => same.length === 1)?.[0].path;
}

/** A plugin's `.mcp.json` also looks like that of a nested project. */
function pluginServerFiles(own: Config[], others: Config[]): Set<string> {
  const roots = new Set(others.flatMap(({ setup }) => setup?.plugin ?? []));
  const servers = own
    .flatMap((config) => config.servers)
    .filter(({ folder, name }) => roots.has(folder) && !name.startsWith("plugin:"));
  return new Set(servers.map(({ definition }) => definition.document.file));
}

/** Two findings that share one of these report the same edit. A server's id depends on how it is approved. */
function keysOf({ file, line, side, kind, direction, id, example }: Finding): string[] {
  const marks = [kind === "mcp-server" ? "" : id, ...(example ? [canonical([example.tool, example.input])] : [])];
  return marks.map((mark) => [file, line, side, kind, direction, mark].join("\0"));
}

interface Compared {
  config: Config;
  findings: Finding[];
}

/** One edit in many plugins gets one id. It names them all, so that an approval does not move to another plugin. */
function idsAcross(compared: Compared[]): (id: string, config: Config) => string {
  const inPlugins = compared.flatMap(({ config, findings }) =>
    config.setup?.plugin ? findings.map(({ id }) => ({ id, name: config.plugins[0]?.name })) : [],
  );
  const namesById = new Map(
    [...groupBy(inPlugins, ({ id }) => id)].map(([id, group]) => [
      id,
      digestOf([...new Set(group.map(({ name }) => name))].sort()),
    ]),
  );
  return (id, config) => digestOf([id, kindOf(config), config.setup?.plugin ? namesById.get(id) : folderOf(config)]);
}

/**
 * A plugin that the repository also enables is compared twice, and so gives each finding twice.
 * The repository's own finding stays, because waivers name its id. It takes the other's text if that is more serious.
 */
function withoutRepeats(own: Finding[], elsewhere: Compared[], serverFiles: Set<string>): Finding[] {
  const byKey = new Map(own.flatMap((each) => keysOf(each).map((key) => [key, each] as const)));
  const isMisread = ({ kind, file }: Finding): boolean => kind === "mcp-server" && serverFiles.has(file);
  const replacements = new Map<Finding, Finding>();
  const idOf = idsAcross(elsewhere);
  const unrepeated = elsewhere.flatMap(({ config, findings }) =>
    findings.flatMap((each) => {
      const first = keysOf(each).flatMap((key) => byKey.get(key) ?? [])[0];
      const inPlace = (id: string): string => idOf(id, config);
      if (!first)
        return [
          {
            ...each,
            id: inPlace(each.id),
            formerIds: each.formerIds?.map(inPlace),
            cause: each.cause && inPlace(each.cause),
          },
        ];
      if (isMisread(first) || weightOf(each) > weightOf(replacements.get(first) ?? first)) {
        const { id, formerIds, principal, cause } = first;
        replacements.set(first, { ...each, id, formerIds, principal, cause });
      }
      return [];
    }),
  );
  // Several entries of a marketplace may list one file.
  const distinct = distinctBy(unrepeated, ({ id, file, line }) => `${id}\0${file}\0${line}`);
  return merged([...own.flatMap((each) => replacements.get(each) ?? (isMisread(each) ? [] : each)), ...distinct]);
}

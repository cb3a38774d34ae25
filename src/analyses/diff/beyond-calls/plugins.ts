// What a plugin brings, apart from its agents, skills and servers.
import { groupBy } from "../../../base/collections";
import { excerpt } from "../../../base/excerpt";
import { canonical, listOf, recordOf, textOf, without } from "../../../base/json";
import { joined } from "../../../base/paths";
import { listed, ours, say } from "../../../base/prose";
import { type Declared, placeOf } from "../../../config/document";
import { commandWordsOf } from "../../../config/servers";
import type { Config, Plugin, PluginProgram } from "../../../config/types";
import {
  MANIFEST_KEYS,
  MOD,
  PLUGIN_DEPENDENCIES,
  PLUGIN_MANIFEST,
  PLUGIN_SETTINGS,
  PROGRAM_LABELS,
} from "../../../facts/project-files";
import { MODULE_FILE, TESTS_OR_TYPES } from "../../../facts/scripts";
import type { Change } from "../../change";
import { asNarrowing, asReview, type Finding, finding, siteOf } from "../../finding";
import { type Pair, pairBy } from "../../pairs";
import { fileFindings } from "./files";
import { hookFindings } from "./hooks";
import { isLiveGuard } from "./hooks/handlers";
import { type KeyOwner, type KeyValues, keyFindings, valuesAt } from "./keys";
import { pluginScriptFindings } from "./plugin-scripts";
import type { Scripts } from "./scripts/scripts";
import { type FileEdit, type TreeEdits, versionOf } from "./tree-edits";

type Kept = Pair<Plugin> & { head: Plugin };

export async function pluginFindings(change: Change, scripts: Scripts): Promise<Finding[]> {
  const { edits } = scripts;
  const evidence = [
    ({ name }: Plugin) => name,
    ({ root }: Plugin) => `/${root}`,
    // An installed plugin is alone on each side, and already paired.
    () => change.head.setup?.plugin ?? "",
  ];
  const pairs = pairBy(change.base.plugins, change.head.plugins, evidence, ({ folder }) => folder);
  const findings = pairs.map(async ({ base, head }) => {
    const folder = (head ?? base)?.folder ?? "";
    if (!head && !edits.keepsFolder(folder)) return [];
    const hooks = hookFindings({ type: "plugin", folder, base: base?.hooks ?? [], head: head?.hooks ?? [] }, scripts);
    if (!head) return hooks;
    return [
      ...hooks,
      ...(base ? loadingFindings(base, head) : selfEnabling(head, edits)),
      ...manifestFindings({ base, head }, edits),
      ...programFindings({ base, head }, change.head),
      ...(await pluginScriptFindings({ base, head }, change)),
    ];
  });
  return (await Promise.all(findings)).flat();
}

/** A manifest in a skill's folder makes it a plugin, with no setting to show for it. */
function selfEnabling({ root, name }: Plugin, edits: TreeEdits): Finding[] {
  if (!root.includes(".claude/skills/")) return [];
  const message = say`This folder now loads as the plugin ${name}, with no installation.`;
  return edits
    .at(joined(root, PLUGIN_MANIFEST))
    .map(({ file }) =>
      finding({ file, line: 1, kind: "plugin", direction: "widened", severity: "medium", message, identity: [root] }),
    );
}

/** An invalid manifest takes the plugin's guards away, and its repair brings all of the plugin in. */
function loadingFindings(base: Plugin, head: Plugin): Finding[] {
  const fault = head.fault ?? base.fault;
  if (!fault || (base.fault && head.fault)) return [];
  const file =
    (head.manifest ?? (head.fault ? undefined : head.entry))?.document.file ?? joined(head.root, PLUGIN_MANIFEST);
  const common = { file, line: fault.line, kind: "plugin", identity: [head.root, "manifest"] } as const;
  if (!head.fault) {
    const message = say`The plugin ${head.name} is repaired, so all that it grants and runs now loads.`;
    return [finding({ ...common, ...asReview(message) })];
  }
  const message = say`Claude Code no longer loads the plugin ${base.name}: ${fault.reason}.`;
  if (!base.hooks.some(isLiveGuard)) return [finding({ ...common, ...asNarrowing(message) })];
  const lost = say`${message} Whatever its hooks blocked goes through.`;
  return [finding({ ...common, direction: "widened", severity: "high", message: lost })];
}

/** Other versions of the same plugins are no new ability. */
export function dependencyFindings(manifests: KeyValues, keyOwner: KeyOwner): Finding[] {
  const keyValues = valuesAt(manifests, ["dependencies"]);
  const namesIn = (values: Declared<unknown>[]): string[] =>
    values.flatMap(({ value }) => listOf(value)).map((it) => textOf(typeof it === "string" ? it : withoutVersion(it)));
  const known = new Set(namesIn(keyValues.base));
  return namesIn(keyValues.head).every((name) => known.has(name))
    ? []
    : keyFindings(PLUGIN_DEPENDENCIES, keyValues, keyOwner);
}

function withoutVersion(dependency: unknown): unknown {
  const { name, marketplace } = recordOf(dependency);
  return marketplace ? `${textOf(name)}@${textOf(marketplace)}` : name;
}

function manifestFindings({ base, head }: Kept, edits: TreeEdits): Finding[] {
  const keyOwner = { kind: "plugin", reach: head.root } as const;
  const manifests = { base: [base?.manifest ?? []].flat(), head: [head.manifest ?? []].flat() };
  const isModCode = ({ file }: FileEdit): boolean => MODULE_FILE.test(file) && !TESTS_OR_TYPES.test(file);
  const valuesOf = (settings: Plugin["settings"] = []): string => canonical(settings.map(({ value }) => value));
  const hasNewSettings = valuesOf(base?.settings) !== valuesOf(head.settings);
  const settingsFiles = hasNewSettings ? (head.settings[0] ? head.settings : (base?.settings ?? [])) : [];
  const settingsEdits = [...new Set(settingsFiles.map(({ document }) => document.file))].map(
    (file) => edits.at(file)[0] ?? { file, after: valuesOf(head.settings) },
  );
  return [
    ...keyFindings(MANIFEST_KEYS, manifests, keyOwner),
    ...dependencyFindings(manifests, keyOwner),
    ...keyFindings(MOD, { base: base?.modules ?? [], head: head.modules }, keyOwner),
    ...fileFindings(head.modules.length > 0 ? edits.below(head.root).filter(isModCode) : [], MOD, "plugin"),
    ...fileFindings(settingsEdits, PLUGIN_SETTINGS, "plugin"),
  ];
}

/** Language servers and monitors that run something new: one finding for each file. */
function programFindings({ base, head }: Kept, { snapshot }: Config): Finding[] {
  const termsOf = ({ definition }: PluginProgram): string =>
    canonical(without(definition.value, (key) => PROGRAM_LABELS.includes(key)));
  const [before, after] = [new Set(base?.programs.map(termsOf)), new Set(head.programs.map(termsOf))];
  const arrivals = head.programs.filter((program) => !before.has(termsOf(program)));
  const names = new Set(head.programs.map(({ name }) => name));
  const departures = (base?.programs ?? []).filter((it) => !after.has(termsOf(it)) && !names.has(it.name));
  // A manifest also holds the version, which must not lapse an approval.
  const identityOf = ({ definition: { document, path } }: PluginProgram, file: string): unknown[] =>
    document === head.manifest?.document
      ? [head.root, path.slice(0, 1), [canonical([document.data[String(path[0])]]), null]]
      : [[file, versionOf(snapshot.entries.get(file))]];
  const commandOf = ({ definition }: PluginProgram): string => excerpt(commandWordsOf(definition.value).join(" "));
  return [
    ...[...groupBy(arrivals, ({ definition }) => definition.document.file)].map(([file, some]) =>
      finding({
        ...placeOf(some[0].definition),
        kind: "plugin",
        direction: "widened",
        severity: "high",
        message: say`The plugin ${head.name} now starts ${listed(some.map(commandOf), 3)} with no prompt, as a ${ours(some[0].kind)}.`,
        identity: identityOf(some[0], file),
      }),
    ),
    ...departures.map(({ kind, name, definition }) =>
      finding({
        ...siteOf(undefined, definition),
        ...asNarrowing(say`The ${ours(kind)} ${name} is removed.`),
        kind: "plugin",
        identity: [head.root, kind, name],
      }),
    ),
  ];
}

import { groupBy } from "../../../base/collections";
import { excerpt } from "../../../base/excerpt";
import { canonical, isRecord, recordOf, textOf } from "../../../base/json";
import { say } from "../../../base/prose";
import { below, type Declared } from "../../../config/document";
import { MARKETPLACE, PLUGIN_FROM_OTHER_SOURCE, RENAMED_PLUGIN } from "../../../facts/keys/settings";
import type { KeyTable } from "../../../facts/keys/vocabulary";
import { MARKETPLACE_KEYS } from "../../../facts/project-files";
import { asNarrowing, type Finding, finding, siteOf } from "../../finding";
import { type KeyValues, keyFindings, keysIn, valuesAt } from "./keys";
import type { SettingsChange } from "./settings-changes";

const marketplacesIn = (settings: KeyValues): KeyValues => valuesAt(settings, ...MARKETPLACE_KEYS.map((key) => [key]));

function whereFrom(marketplace: Declared<unknown>): string {
  const { value } = below(marketplace, "source");
  const { repo, url, path, package: name, ref } = recordOf(value);
  return excerpt([repo ?? url ?? name ?? path ?? "settings", ref].filter(Boolean).map(textOf).join("@"));
}

/** The base's enabled plugins, under the name of each marketplace that arrives with the same source, or as theirs goes. */
export function renamedPlugins(keyValues: KeyValues): KeyTable {
  const all = marketplacesIn(keyValues);
  const contentOf = (name: string, side: keyof KeyValues): unknown => valuesAt(all, [name])[side].at(-1)?.value;
  const arrivals = new Set([...keysIn(all)].filter((name) => !contentOf(name, "base") && contentOf(name, "head")));
  const plugins = valuesAt(keyValues, ["enabledPlugins"]);
  const ids = [...keysIn(plugins)].map((id) => ({ id, plugin: id.split("@")[0], marketplace: id.split("@")[1] ?? "" }));
  const enabled = groupBy(
    ids.filter(({ id }) => valuesAt(plugins, [id]).base.at(-1)?.value === true),
    ({ plugin }) => plugin,
  );
  const entries = ids.flatMap(({ id, plugin, marketplace }) => {
    const formers = arrivals.has(marketplace) ? (enabled.get(plugin) ?? []).map((it) => it.marketplace) : [];
    const isSame = (former: string): boolean =>
      canonical(contentOf(former, "base")) === canonical(contentOf(marketplace, "head"));
    if (formers.some(isSame)) return [[id, RENAMED_PLUGIN]];
    const isReplaced = formers.some((former) => contentOf(former, "base") && !contentOf(former, "head"));
    return isReplaced ? [[id, PLUGIN_FROM_OTHER_SOURCE]] : [];
  });
  return Object.fromEntries(entries);
}

export function marketplaceFindings({ keyValues, keyOwner, folder }: SettingsChange): Finding[] {
  const all = marketplacesIn(keyValues);
  const plugins = keysIn(valuesAt({ ...keyValues, head: [] }, ["enabledPlugins"]));
  const inUse = new Set([...plugins].map((id) => id.slice(id.indexOf("@") + 1)));
  return [...keysIn(all)].flatMap((name) => {
    const { base, head } = valuesAt(all, [name]);
    const [before, after] = [base, head].map((values) => values.findLast(({ value }) => isRecord(value)));
    if (before && after && whereFrom(before) === whereFrom(after)) {
      return keyFindings(MARKETPLACE, { base: [before], head: [after] }, { ...keyOwner, kind: "plugin" });
    }
    if (!before && !after) return [];
    const content = canonical(after?.value);
    const common = { ...siteOf(after, before), kind: "plugin" as const, identity: [folder, name, content] };
    if (!after) {
      return finding({ ...common, ...asNarrowing(say`The marketplace ${name} is removed.`) });
    }
    const message = before
      ? say`The marketplace ${name} now comes from ${whereFrom(after)}, not ${whereFrom(before)}, so its plugins can run other code.`
      : say`The new marketplace ${name} offers plugins from ${whereFrom(after)}.`;
    const runsCode = !!before || inUse.has(name) || content.includes('"headersHelper"');
    return finding({ ...common, direction: "widened", severity: runsCode ? "high" : "medium", message });
  });
}

import { excerpt } from "../../../base/excerpt";
import { canonical, isRecord, recordOf, textOf } from "../../../base/json";
import { say } from "../../../base/prose";
import { below, type Declared } from "../../../config/document";
import { MARKETPLACE } from "../../../facts/keys/settings";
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

/** The base's enabled plugins, under each name that the head gives to the same marketplace. */
export function renamedPlugins(keyValues: KeyValues): Set<string> {
  const all = marketplacesIn(keyValues);
  const contentOf = (name: string, side: keyof KeyValues): unknown => valuesAt(all, [name])[side].at(-1)?.value;
  const arrivals = [...keysIn(all)].filter((name) => !contentOf(name, "base") && contentOf(name, "head"));
  const newNames = new Map(arrivals.map((name) => [canonical(contentOf(name, "head")), name]));
  const plugins = valuesAt(keyValues, ["enabledPlugins"]);
  return new Set(
    [...keysIn(plugins)].flatMap((id) => {
      const [plugin, marketplace = ""] = id.split("@");
      const name = newNames.get(canonical(contentOf(marketplace, "base")));
      return name && valuesAt(plugins, [id]).base.at(-1)?.value === true ? `${plugin}@${name}` : [];
    }),
  );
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

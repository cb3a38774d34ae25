import { excerpt } from "../../../base/excerpt";
import { canonical, isRecord, recordOf, textOf } from "../../../base/json";
import { joined } from "../../../base/paths";
import { say } from "../../../base/prose";
import { below, type Declared, declaredAt, itemsOf } from "../../../config/document";
import type { Config } from "../../../config/types";
import { MARKETPLACE } from "../../../facts/keys/settings";
import { MANIFEST_KEYS, MARKETPLACE_KEYS, MARKETPLACE_MANIFEST } from "../../../facts/project-files";
import { asNarrowing, type Finding, finding, siteOf } from "../../finding";
import { keyFindings, keysIn, type Layers, layersAt, layersOf } from "./keys";
import { documentsOf, type Scope, settingsByFolder } from "./scopes";
import type { TreeEdits } from "./tree-edits";

const marketplacesIn = (settings: Layers): Layers => layersAt(settings, ...MARKETPLACE_KEYS.map((key) => [key]));

function whereFrom(marketplace: Declared<unknown>): string {
  const { value } = below(marketplace, "source");
  const { repo, url, path, package: name, ref } = recordOf(value);
  return excerpt([repo ?? url ?? name ?? path ?? "settings", ref].filter(Boolean).map(textOf).join("@"));
}

/** The base's enabled plugins, under each name that the head gives to the same marketplace. */
export function renamedPlugins(layers: Layers): Set<string> {
  const all = marketplacesIn(layers);
  const contentOf = (name: string, side: keyof Layers): unknown => layersAt(all, [name])[side].at(-1)?.value;
  const arrivals = [...keysIn(all)].filter((name) => !contentOf(name, "base") && contentOf(name, "head"));
  const newNames = new Map(arrivals.map((name) => [canonical(contentOf(name, "head")), name]));
  const plugins = layersAt(layers, ["enabledPlugins"]);
  return new Set(
    [...keysIn(plugins)].flatMap((id) => {
      const [plugin, marketplace = ""] = id.split("@");
      const name = newNames.get(canonical(contentOf(marketplace, "base")));
      return name && layersAt(plugins, [id]).base.at(-1)?.value === true ? `${plugin}@${name}` : [];
    }),
  );
}

export function marketplaceFindings({ layers, subject, folder }: Scope): Finding[] {
  const all = marketplacesIn(layers);
  const plugins = keysIn(layersAt({ ...layers, head: [] }, ["enabledPlugins"]));
  const inUse = new Set([...plugins].map((id) => id.slice(id.indexOf("@") + 1)));
  return [...keysIn(all)].flatMap((name) => {
    const { base, head } = layersAt(all, [name]);
    const [before, after] = [base, head].map((values) => values.findLast(({ value }) => isRecord(value)));
    if (before && after && whereFrom(before) === whereFrom(after)) {
      return keyFindings(MARKETPLACE, { base: [before], head: [after] }, { ...subject, kind: "plugin" });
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

/** The entries of enabled plugins, in the marketplaces that the repository itself holds. */
export async function catalogueFindings(head: Config, edits: TreeEdits): Promise<Finding[]> {
  const catalogues = [...settingsByFolder(head)].flatMap(([folder, files]) => {
    const settings = layersOf([], documentsOf(files));
    const all = marketplacesIn(settings);
    const plugins = layersAt(settings, ["enabledPlugins"]);
    const ids = [...keysIn(plugins)].filter((id) => layersAt(plugins, [id]).head.at(-1)?.value);
    const enabled = new Set(ids.map((id) => id.split("@")[0]));
    return [...keysIn(all)].flatMap((name) => {
      const [type, path] = ["source", "path"].map((key) => layersAt(all, [name, "source", key]).head.at(-1)?.value);
      if (type !== "directory" && type !== "file") return [];
      const file = joined(folder, textOf(path), type === "file" ? "" : MARKETPLACE_MANIFEST);
      return edits.at(file).length > 0 ? [{ file, enabled }] : [];
    });
  });
  const documents = await edits.readJson(catalogues.map(({ file }) => file));
  return catalogues.flatMap(({ file, enabled }) => {
    const entriesOn = (side: "base" | "head"): Map<string, Declared<unknown>> => {
      const document = documents.get(file)?.[side];
      const entries = document ? itemsOf(declaredAt(document, "plugins")) : [];
      return new Map(entries.toReversed().map((entry) => [textOf(below(entry, "name").value), entry]));
    };
    const before = entriesOn("base");
    return [...entriesOn("head")]
      .filter(([name]) => enabled.has(name))
      .flatMap(([name, entry]) => {
        const layers = { base: [before.get(name) ?? []].flat(), head: [entry] };
        return keyFindings(MANIFEST_KEYS, layers, { kind: "plugin", reach: [file, name] });
      });
  });
}

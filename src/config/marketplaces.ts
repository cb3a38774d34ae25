// A `marketplace.json`, and the settings that name one in the repository.
import { joined } from "../base/paths";
import { MARKETPLACE_MANIFEST } from "../facts/project-files";
import { asText, below, type Declared, type Document, declaredAt, itemsOf } from "./document";

export interface MarketplaceEntry {
  name: string;
  declared: Declared<unknown>;
  /** The plugin's folder. A plugin that comes from elsewhere has none. */
  root?: string;
  /** Whether that is the marketplace's own folder, which several entries may share. */
  isShared: boolean;
}

/** `path` is where Claude Code finds the file, which differs from `document.file` behind a link. */
export function entriesOf(path: string, document: Document): MarketplaceEntry[] {
  const folder = joined(path.replace(/(\.claude-plugin\/)?[^/]*$/, ""));
  const pluginRoot = asText(declaredAt(document, "metadata", "pluginRoot"))?.value ?? "";
  return itemsOf(declaredAt(document, "plugins")).flatMap((declared) => {
    const [name, source] = ["name", "source"].map((field) => asText(below(declared, field))?.value);
    const root = source === undefined ? undefined : joined(folder, source.startsWith(".") ? "" : pluginRoot, source);
    return name ? [{ name, declared, root, isShared: root === folder }] : [];
  });
}

/** The file of a marketplace that the settings in `folder` name, if it lies in the repository. */
export function marketplaceFileOf(marketplace: Declared<unknown>, folder: string): string | undefined {
  const [kind, path] = ["source", "path"].map((field) => asText(below(marketplace, "source", field))?.value);
  if (path === undefined || /^[/~]/.test(path) || (kind !== "directory" && kind !== "file")) return undefined;
  const file = joined(folder, path, kind === "file" ? "" : MARKETPLACE_MANIFEST);
  return file.startsWith("../") ? undefined : file;
}

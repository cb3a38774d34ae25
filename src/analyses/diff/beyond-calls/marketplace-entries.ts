// The entries of the marketplaces that the repository holds. What a local plugin brings is compared as a configuration.

import { excerpt } from "../../../base/excerpt";
import { canonical, recordOf, textOf } from "../../../base/json";
import { inFolder } from "../../../base/paths";
import { type Prose, say } from "../../../base/prose";
import { below, type Document, declaredAt, membersOf } from "../../../config/document";
import { entriesOf, type MarketplaceEntry, marketplaceFileOf } from "../../../config/marketplaces";
import { listingOf } from "../../../config/places";
import {
  MANIFEST_KEYS,
  MARKETPLACE_FILE_KEYS,
  MARKETPLACE_KEYS,
  MARKETPLACE_MANIFEST,
  REMOTE_ENTRY_KEYS,
} from "../../../facts/project-files";
import type { Change } from "../../change";
import { asNarrowing, asNote, type Finding, finding, type Rating, siteOf } from "../../finding";
import { pairBy } from "../../pairs";
import { keyFindings, keyValuesOf } from "./keys";
import { dependencyFindings } from "./plugins";
import type { TreeEdits } from "./tree-edits";

export async function entryFindings({ base, head, policyOptions }: Change, edits: TreeEdits): Promise<Finding[]> {
  const filesIn = ({ snapshot }: Change["head"]): string[] =>
    [...listingOf(snapshot).places.marketplace].map((folder) => inFolder(folder, MARKETPLACE_MANIFEST));
  const named = head.settings.flatMap(({ document, folder }) =>
    MARKETPLACE_KEYS.flatMap((key) => membersOf(declaredAt(document, key))).flatMap(
      ([, marketplace]) => marketplaceFileOf(marketplace, folder) ?? [],
    ),
  );
  const files = [...new Set([...filesIn(head), ...filesIn(base), ...named])].filter(
    (file) => edits.at(file).length > 0 && !policyOptions.isIgnored?.(file),
  );
  const documents = await edits.readJson(files);
  return [...documents].flatMap(([file, sides]) => inMarketplace(file, sides.base, sides.head));
}

function inMarketplace(file: string, before: Document, after: Document): Finding[] {
  const evidence = [({ name }: MarketplaceEntry) => name, (entry: MarketplaceEntry) => canonical(sourceOf(entry))];
  const pairs = pairBy(entriesOf(file, before).reverse(), entriesOf(file, after), evidence, () => "");
  return [
    ...keyFindings(MARKETPLACE_FILE_KEYS, keyValuesOf([before], [after]), { kind: "plugin", reach: file }),
    ...pairs.flatMap(({ base, head }) => {
      if (!head) return base ? departure(file, base) : [];
      const keyOwner = { kind: "plugin", reach: [file, head.name] } as const;
      const keyValues = { base: base ? [base.declared] : [], head: [head.declared] };
      const isRemote = head.root === undefined;
      const source = sourceFindings(keyOwner.reach, base, head);
      // All of a new plugin from elsewhere is unknown, so its entry's other keys add nothing.
      if (isRemote && !base) return source;
      const keys = keyFindings(isRemote ? REMOTE_ENTRY_KEYS : MANIFEST_KEYS, keyValues, keyOwner);
      const named = (each: Finding): Finding => ({ ...each, message: say`In the entry ${head.name}, ${each.message}` });
      return [...source, ...[...keys, ...dependencyFindings(keyValues, keyOwner)].map(named)];
    }),
  ];
}

const sourceOf = ({ declared }: MarketplaceEntry): unknown => below(declared, "source").value;

/** Only for a plugin from elsewhere. A local plugin that goes has findings of its own. */
function departure(file: string, { name, declared, root }: MarketplaceEntry): Finding[] {
  const gone = asNarrowing(say`The marketplace no longer offers ${name}.`);
  const site = siteOf(undefined, declared);
  return root === undefined ? [finding({ ...site, ...gone, kind: "plugin", identity: [file, name] })] : [];
}

/** Who controls a source's code: an account on a forge, a host, a package, or a command. */
function ownerOf(source: unknown): string {
  const { repo, url, package: name, registry, command } = recordOf(source);
  if (repo === undefined && url === undefined) return canonical([name, registry, command]);
  const address = textOf(repo ?? url).toLowerCase();
  const inFull = /^[\w-]+\/[\w.-]+$/.test(address) ? `github.com/${address}` : address;
  const [host, account] = inFull.replace(/^(\w+:\/\/)?(git@)?/, "").split(/[/:]/);
  return inFull.includes("..") ? inFull : `${host}/${account}`;
}

/** 2 for a pin that nobody can move, 1 for a tag, a branch or a range, 0 for none. */
function pinOf(source: unknown): number {
  const { sha, sha256, ref, version } = recordOf(source);
  if (sha || sha256 || /^\d+\.\d+\.\d+(-[\w.]+)?$/.test(textOf(version))) return 2;
  return /^(main|master|HEAD|latest|\*|)$/.test(textOf(ref ?? version)) ? 0 : 1;
}

function unpinnedInWords(source: unknown): Prose {
  const pin = pinOf(source);
  if (pin === 2) return [];
  if (pin === 0) return say` No commit or version is pinned, so its code can change at any time.`;
  return /^[\da-f]{40}$/i.test(textOf(recordOf(source).ref))
    ? say` The commit is given as ${"ref"}, the key for a branch or tag, and not as ${"sha"}.`
    : say` A tag, a branch or a range can move, so its code can change at any time.`;
}

function describe(source: unknown): Prose {
  const { repo, url, package: name, command, path, sha, ref, version } = recordOf(source);
  if (command !== undefined) return say`the command ${excerpt(command)}`;
  const pin = textOf(sha).slice(0, 12) || textOf(ref ?? version);
  const folder = path && path !== "." ? say` (${excerpt(path)})` : [];
  return say`${excerpt(repo ?? url ?? name ?? source)}${folder}${pin ? say` at ${excerpt(pin)}` : []}`;
}

function sourceFindings(reach: unknown, base: MarketplaceEntry | undefined, head: MarketplaceEntry): Finding[] {
  const [was, now] = [base && sourceOf(base), sourceOf(head)];
  if (now === undefined || canonical(was) === canonical(now)) return [];
  const declared = below(head.declared, "source");
  const report = (rating: Rating): Finding[] => {
    const identity = [reach, declared.path, [typeof now === "object" ? canonical([now]) : now, null]];
    return [finding({ ...siteOf(declared), ...rating, kind: "plugin", identity })];
  };
  const widened = (severity: Finding["severity"], message: Prose): Finding[] =>
    report({ direction: "widened", severity, message });

  const { name } = head;
  if (head.root !== undefined) {
    return base ? [] : report(asNote(say`The marketplace has a new entry, ${name}, in ${head.root || "."}.`));
  }
  const unpinned = unpinnedInWords(now);
  if (!base) {
    const message = say`The new entry ${name} comes from ${describe(now)}, whose hooks and grants this check cannot see.`;
    return widened("high", say`${message}${unpinned}`);
  }
  const moved = say`The plugin ${name} now comes from ${describe(now)}, not ${describe(was)}`;
  if (base.root !== undefined || ownerOf(was) !== ownerOf(now)) {
    return widened("high", say`${moved}, so other code reaches everybody who has installed it.`);
  }
  if (pinOf(now) < pinOf(was)) return widened("high", say`${moved}.${unpinned}`);
  const unversioned = (source: unknown): string =>
    canonical({ ...recordOf(source), sha: 0, sha256: 0, ref: 0, version: 0 });
  if (pinOf(now) > pinOf(was) && unversioned(was) === unversioned(now)) {
    return report(asNarrowing(say`The plugin ${name} is now pinned to ${describe(now)}.`));
  }
  return report({
    direction: "review",
    severity: "medium",
    message: say`${moved}. This check cannot see what differs.`,
  });
}

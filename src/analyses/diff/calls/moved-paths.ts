// A deny or ask rule that names a file or a folder, and follows it to its new place.
import { posix } from "node:path";
import { groupBy } from "../../../base/collections";
import { nameOf } from "../../../base/paths";
import { type Prose, say } from "../../../base/prose";
import { RANK } from "../../../claude/decision";
import type { Permissions } from "../../../claude/permissions";
import { PROJECT } from "../../../claude/places";
import { splitRule } from "../../../claude/rules";
import { hasFolder } from "../../../config/places";
import { changedPaths, pathsWithin } from "../../../source/changed-paths";
import type { Snapshot } from "../../../source/snapshot";
import type { Change } from "../../change";
import type { Cause } from "./cause";

/** The one file or folder that a removed rule names. */
function namedPlaceOf({ origin, changed, pair }: Cause): { tool: string; place: string } | undefined {
  if (typeof origin === "string" || changed.some(({ how, channel }) => how !== "removed" || channel.subject !== "path"))
    return undefined;
  const { tool, specifier = "" } = splitRule(origin.value);
  const written = withoutTail(specifier);
  // A bare name matches in every folder.
  if (!written.includes("/") || /[*?[\\]|^(~|\/\/)/.test(written)) return undefined;
  return { tool, place: posix.join(pair.cwd || ".", written) };
}

const withoutTail = (specifier = ""): string => specifier.replace(/\/(\*\*)?$/, "");

const exists = (snapshot: Snapshot, place: string): boolean =>
  snapshot.entries.has(place) || hasFolder(snapshot, place);

/** A sentence on a new rule for the same name in another folder, where the old file stays. */
export function successorInWords(cause: Cause, { head }: Change): Prose {
  const { tool, place } = namedPlaceOf(cause) ?? {};
  if (!place || !exists(head.snapshot, place)) return [];
  const rulesOf = ({ lists: { deny, ask } }: Permissions): string[] =>
    [...deny, ...ask].flatMap(({ texts }) => texts.map(({ value }) => value));
  const known = new Set(rulesOf(cause.pair.before));
  const successor = rulesOf(cause.pair.after).find((rule) => {
    const named = known.has(rule) ? undefined : splitRule(rule);
    const path = withoutTail(named?.specifier);
    return named?.tool === tool && nameOf(path) === nameOf(place) && posix.join(cause.pair.cwd || ".", path) !== place;
  });
  return successor ? say` The change adds ${successor}, but ${place} is still in the repository.` : [];
}

/** Whether all that a removed rule guarded has moved, and is guarded as firmly where it now lies. */
export function followsItsFiles(cause: Cause, { base, head }: Change): boolean {
  const { changed, pair } = cause;
  const { tool, place } = namedPlaceOf(cause) ?? {};
  if (!place) return false;

  const [before, after] = [base.snapshot.entries, head.snapshot.entries];
  const paths = changedPaths(base.snapshot, head.snapshot);
  const files = pathsWithin(paths, place);
  // A folder may hold secrets that git does not know of, and those stay behind.
  if (files.length === 0 || (tool === "Read" && files[0] !== place)) return false;
  if (exists(head.snapshot, place)) return false;

  const added = paths.filter((path) => !before.has(path));
  const [byContent, byName] = [groupBy(added, (it) => after.get(it)?.id), groupBy(added, nameOf)];
  const isAsFirm = (from: string, to: string): boolean =>
    changed.every(
      ({ channel: { name } }) =>
        RANK[pair.after.ruling(name, `${PROJECT}/${to}`).decision] <=
        RANK[pair.before.ruling(name, `${PROJECT}/${from}`).decision],
    );
  return files.every((file) =>
    (byContent.get(before.get(file)?.id) ?? byName.get(nameOf(file)))?.every((to) => isAsFirm(file, to)),
  );
}

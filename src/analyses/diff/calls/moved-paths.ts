// A deny or ask rule that names a file or a folder, and follows it to its new place.
import { posix } from "node:path";
import { groupBy } from "../../../base/collections";
import { nameOf } from "../../../base/paths";
import { RANK } from "../../../claude/decision";
import { PROJECT } from "../../../claude/places";
import { splitRule } from "../../../claude/rules";
import { changedPaths, pathsWithin } from "../../../source/changed-paths";
import type { Change } from "../../change";
import type { Cause } from "./cause";

/** Whether all that a removed rule guarded has moved, and is guarded as firmly where it now lies. */
export function followsItsFiles({ origin, changed, pair }: Cause, { base, head }: Change): boolean {
  if (typeof origin === "string" || changed.some(({ how, channel }) => how !== "removed" || channel.subject !== "path"))
    return false;
  const { tool, specifier = "" } = splitRule(origin.value);
  const written = specifier.replace(/\/(\*\*)?$/, "");
  // A bare name matches in every folder.
  if (!written.includes("/") || /[*?[\\]|^(~|\/\/)/.test(written)) return false;
  const place = posix.join(pair.cwd || ".", written);

  const [before, after] = [base.snapshot.entries, head.snapshot.entries];
  const paths = changedPaths(base.snapshot, head.snapshot);
  const files = pathsWithin(paths, place);
  // A folder may hold secrets that git does not know of, and those stay behind.
  if (files.length === 0 || (tool === "Read" && files[0] !== place)) return false;
  if ([...after.keys()].some((path) => `${path}/`.startsWith(`${place}/`))) return false;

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

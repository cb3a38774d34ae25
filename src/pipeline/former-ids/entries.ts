import { versionOf } from "../../analyses/diff/beyond-calls/tree-edits";
import { groupBy } from "../../base/collections";
import { canonical } from "../../base/json";
import { declaredAt } from "../../config/document";
import type { Config } from "../../config/types";
import { allOf, idOf, type Match, type Review } from "./match";

/** Each key of a marketplace entry had a finding. Today one finding covers the file's language servers and monitors. */
export function entryMatches(review: Review): Match[] {
  const keysIn = ({ plugins }: Config): { plugin: string; file: string; content: string; identity: unknown[] }[] =>
    plugins.flatMap(({ name: plugin, programs }) =>
      programs.flatMap(({ definition: { document, path } }) => {
        if (path[0] !== "plugins") return [];
        const [{ file }, key] = [document, path.slice(0, 3)];
        const name = declaredAt(document, ...path.slice(0, 2), "name").value;
        const value = canonical([declaredAt(document, ...key).value]);
        return { plugin, file, content: `${plugin}\0${value}`, identity: [[file, name], key, [value, null]] };
      }),
    );
  const known = new Set(keysIn(review.base).map(({ content }) => content));
  const edited = keysIn(review.head).filter(({ content }) => !known.has(content));
  return [...groupBy(edited, ({ file }) => file)].flatMap(([file, keys]) => {
    const today = [[file, versionOf(review.head.snapshot.entries.get(file))]];
    const id = idOf("plugin", "widened", today, new Set(keys.map(({ plugin }) => plugin)).size);
    const waivers = keys.map(({ identity }) => idOf("plugin", "widened", identity));
    return allOf(waivers, [id], review);
  });
}

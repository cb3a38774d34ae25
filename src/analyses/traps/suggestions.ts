// Mechanical fixes, as the new text of one line.
import { closestMatch } from "leven";
import { redact } from "../../base/redact";
import type { Trap } from "./trap";

const LONGEST_LINE = 500;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const ONE_JSON_KEY = /^\s*(?:\{ *)?(?:"": *[[{]?)?[ ",]*[\]}]?,?\s*$/;

/** A line with a second key on it could hold a value from `env` or a header, so it is never quoted. */
export function isQuotable(file: string, line: string): boolean {
  if (line.length > LONGEST_LINE || redact(line) !== line) return false;
  if (file.endsWith(".md")) return !line.includes("{");
  return file.endsWith(".json") && ONE_JSON_KEY.test(line.replace(JSON_STRING, '""'));
}

export function replacementOf({ file, edit }: Trap, saved: string, isQuoted: boolean): string | undefined {
  const line = saved.replace(/\r$/, "");
  const edited = edit && (!isQuoted || isQuotable(file, line)) ? edit(line) : line;
  return edited === line ? undefined : edited;
}

/** An edit that puts one whole entry or key in place of another. */
export const swap =
  (from: string, to: string) =>
  (line: string): string => {
    const [old, fresh] = [JSON.stringify(from), JSON.stringify(to)];
    if (line.includes(old)) return line.replace(old, () => fresh);
    return line.replace(new RegExp(`(?<![^\\s,'"[])${from.replace(/\W/g, "\\$&")}(?![^\\s,:'"\\]])`), () => to);
  };

/** An edit that rewrites a list, if all of it stands on its key's line. */
export const replaceList =
  (key: string, from: readonly string[], to: readonly string[]) =>
  (line: string): string =>
    line.startsWith(`${key}:`) && from.every((entry) => line.includes(entry)) && to.length > 0
      ? `${key}: ${to.join(", ")}`
      : line;

const folded = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
const letters = (name: string): string => [...name].sort().join("");

/** The known name that `name` misspells: by its case or dashes, by a slip or two, or by swapped letters. */
export function meantBy(name: string, known: Iterable<string>): string | undefined {
  const byFolded = new Map([...known].map((each) => [folded(each), each]));
  const text = folded(name);
  const nearest = closestMatch(text, [...byFolded.keys()], { maxDistance: 2 });
  if (nearest === undefined) return undefined;
  const isSlip =
    text.length > 7 || letters(text) === letters(nearest) || closestMatch(text, [nearest], { maxDistance: 1 });
  return isSlip ? byFolded.get(nearest) : undefined;
}

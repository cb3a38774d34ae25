import { merged } from "../../analyses/diff/compare";
import { type Direction, type Finding, finding } from "../../analyses/finding";
import type { Config } from "../../config/types";
import type { Snapshot } from "../../source/snapshot";

export interface Review {
  base: Config;
  head: Config;
  findings: Finding[];
  /** The last day of each waiver that names none of today's findings, by its id. */
  unused: ReadonlyMap<string, string>;
  blocks(finding: Finding): boolean;
  compare(base: Snapshot, head: Snapshot): Promise<Finding[]>;
}

/** A waiver's id, and the ids of today's findings that it covers. */
export interface Match {
  waiver: string;
  ids: string[];
}

/** The id that a report prints for `count` equal findings. */
export function idOf(kind: Finding["kind"], direction: Direction, identity: unknown[], count = 1): string {
  const one = finding({ kind, direction, identity, severity: "high", file: "", line: 1, message: [] });
  return merged(Array(count).fill(one))[0]?.id ?? "";
}

/** Where today's findings need all of several waivers, the one that ends first stands for them. */
export function allOf(waivers: string[], ids: string[], { unused }: Review): Match[] {
  if (!waivers.every((id) => unused.has(id))) return [];
  const [waiver] = waivers.toSorted((a, b) => String(unused.get(a)).localeCompare(String(unused.get(b))));
  return waiver ? [{ waiver, ids }] : [];
}

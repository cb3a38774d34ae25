import type { Launch } from "../../../config/types";
import { type Pair, pairBy } from "../../pairs";

const contentOf = ({ document }: Launch): string => JSON.stringify(document.data);
const stemOf = ({ name }: Launch): string => name.replace(/~\d+$/, "");

/** What shows that two launches are the same one, best evidence first. */
const EVIDENCE: ((launch: Launch) => string)[] = [
  (launch) => `${launch.name}\0${contentOf(launch)}`,
  (launch) => `${stemOf(launch)}\0${contentOf(launch)}`,
  stemOf,
  contentOf,
  ({ document }) => document.file,
  ({ name }) => name.split(/[/#]/).at(-1) ?? "",
];

export const pairLaunches = (base: readonly Launch[], head: readonly Launch[]): Pair<Launch>[] =>
  pairBy(base, head, EVIDENCE, ({ kind }) => kind);

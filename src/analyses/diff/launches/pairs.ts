import { groupBy, idOf, once, rememberPair } from "../../../base/collections";
import { parentOf } from "../../../base/paths";
import { nameAndContentOf } from "../../../config/launches/search";
import { isSampleFolder } from "../../../config/places";
import type { Config, Launch } from "../../../config/types";
import { type Pair, pairBy } from "../../pairs";
import { pairAlike } from "./likeness";

/** `isAdded`: only its options tie it to the base's launch, which may live on in another pair. */
type LaunchPair = Pair<Launch> & {
  isAdded?: true;
  /** Its file is a new copy of the one that holds the base's launch. */
  isCopy?: true;
  /** The same step on the base, where it never started. */
  unstarted?: Launch;
};
type Evidence = (launch: Launch) => string;

const contentOf = ({ document }: Launch): string => JSON.stringify(document.data);
const grantsOf = ({ permissions }: Launch): string =>
  JSON.stringify(
    permissions.map(({ allow, deny, mode }) => [allow, deny, [mode]].map((list) => list.map((it) => it?.value))),
  );
const stemOf = ({ name }: Launch): string => name.replace(/(\+optional-flags)?(~\d+)?$/, "");
const ofKind =
  (evidence: Evidence): Evidence =>
  (launch) =>
    evidence(launch) && `${launch.kind}\0${evidence(launch)}`;

/** What shows that two launches are the same one, best evidence first. */
const EVIDENCE: Evidence[] = [
  // Unchanged workflows give both sides the same objects.
  (launch) => String(idOf(launch)),
  ofKind((launch) => `${launch.name}\0${contentOf(launch)}`),
  ofKind((launch) => `${stemOf(launch)}\0${contentOf(launch)}`),
  ofKind((launch) => (launch.jobs.length > 1 ? `${launch.name}\0${launch.jobs}` : "")),
  ofKind((launch) => `${stemOf(launch)}\0${launch.jobs}\0${grantsOf(launch)}`),
  ofKind((launch) => (launch.permissions[0]?.allow.length ? `${stemOf(launch)}\0${grantsOf(launch)}` : "")),
  ofKind((launch) => (launch.jobs.length > 1 ? `${stemOf(launch)}\0${launch.jobs}` : "")),
  ofKind(({ name }) => name),
  ofKind(stemOf),
  ofKind(contentOf),
];

/** What is left to go by when no launch on the other side is much alike. */
const WEAK_EVIDENCE: Evidence[] = [
  ofKind((launch) => `${launch.document.file}\0${grantsOf(launch)}`),
  ofKind(({ document }) => document.file),
  // A step that moves into a script, a composite action or a reusable workflow is still started by the same job.
  ({ jobs }) => jobs[0] ?? "",
  // A renamed file may also rename its job, and reword a trigger.
  ofKind((launch) => (launch.permissions[0]?.allow.length || launch.permissions[0]?.mode ? grantsOf(launch) : "")),
  ofKind(({ name, kind, document }) => (kind === "script" ? document.file : name).split(/[/#]/).at(-1) ?? ""),
];

/** Those that are in no whole pair: the base's, then the head's. */
const singlesIn = (pairs: Pair<Launch>[]): [Launch[], Launch[]] => [
  pairs.flatMap(({ base, head }) => (base && !head ? base : [])),
  pairs.flatMap(({ base, head }) => (head && !base ? head : [])),
];

function pairOneToOne(base: readonly Launch[], head: readonly Launch[]): LaunchPair[] {
  const groupOf = ({ isOptional }: Launch): string => String(isOptional);
  const certain = pairBy(base, head, EVIDENCE, groupOf);
  const [gone, added] = singlesIn(certain);
  const alike = pairAlike(gone, added);
  const taken = new Set(alike.flatMap((pair) => [pair.base, pair.head]));
  const isLeft = (launch: Launch): boolean => !taken.has(launch);
  return [
    ...certain.filter((pair) => pair.base && pair.head),
    ...alike.map((pair): LaunchPair => ({ ...pair, isAdded: true })),
    ...pairBy(gone.filter(isLeft), added.filter(isLeft), WEAK_EVIDENCE, groupOf),
  ];
}

/** The same command without its optional flags. */
const plainLaunchOf = (optional: Launch, all: readonly Launch[]): Launch | undefined =>
  all.slice(0, all.indexOf(optional)).findLast((it) => !it.isOptional && stemOf(it) === stemOf(optional));

/** The same step, script or function, with the same grants. It may be a second command, or have another caller. */
const placeAndGrantsOf = (launch: Launch): string =>
  JSON.stringify([launch.kind, launch.document.file, stemOf(launch), grantsOf(launch)]);

/** A new script with the name and the bytes of an old one can do what that could. A sample is not in use until it is copied. */
function originalOf(copy: Launch, base: Config, head: Config): Launch | undefined {
  const { file } = copy.document;
  if (copy.kind === "workflow" || base.snapshot.entries.has(file)) return undefined;
  const keyOf = ({ name, jobs, document }: Launch, { snapshot }: Config): string =>
    JSON.stringify([nameAndContentOf(document.file, snapshot), name.slice(document.file.length), jobs]);
  const key = keyOf(copy, head);
  return base.launches.find((it) => keyOf(it, base) === key && !isSampleFolder(parentOf(it.document.file)));
}

/** A head that keeps the commit shows, by its inputs, which release the base ran. */
function onSameRelease(base: Launch, head: Launch): Launch {
  const isShown = base.document.data.version === head.document.data.version;
  return (isShown && base.isBeforeV1 !== head.isBeforeV1 && base.onOtherRelease) || base;
}

/**
 * A command with optional flags is two launches: one without them and one with them.
 * When the second is new, it is compared with the base's first. When it goes, that is no removed launch.
 * A step that never started had no abilities, so it is new once it does.
 * Any other new launch is compared with one that had the same place and grants, or with the one that it is a copy of.
 */
function pairAll(before: Config, after: Config): LaunchPair[] {
  const [base, head] = [before.launches, after.launches];
  const pairs = pairOneToOne(base, head).map((pair) =>
    pair.base?.onOtherRelease && pair.head ? { ...pair, base: onSameRelease(pair.base, pair.head) } : pair,
  );
  const formerOf = (launch: Launch | undefined): Launch | undefined =>
    launch && pairs.find((it) => it.head === launch)?.base;
  const alike = once(() =>
    groupBy(
      base.filter(({ starts }) => starts !== "never"),
      placeAndGrantsOf,
    ),
  );
  return pairs.flatMap((pair): LaunchPair | LaunchPair[] => {
    if (!pair.head) return pair.base?.isOptional ? [] : pair;
    if (pair.base?.starts === "never" && pair.head.starts !== "never") return { head: pair.head, unstarted: pair.base };
    if (pair.base) return pair;
    const { isOptional } = pair.head;
    const twin = alike()
      .get(placeAndGrantsOf(pair.head))
      ?.find((it) => it.isOptional === isOptional);
    if (twin) return { ...pair, base: twin, isAdded: true };
    const original = originalOf(pair.head, before, after);
    if (original) return { ...pair, base: original, isAdded: true, isCopy: true };
    return { ...pair, base: isOptional ? formerOf(plainLaunchOf(pair.head, head)) : undefined };
  });
}

const known = new WeakMap<Config, WeakMap<Config, LaunchPair[]>>();

/** The search for calls, the comparison of options and the traps all ask for the same pairs. */
export const pairLaunches = (before: Config, after: Config): readonly LaunchPair[] =>
  rememberPair(known, before, after, () => pairAll(before, after));

// Policy lines that would let blocked changes pass. These are guesses from the findings: the caller tries each.
import { canBeLowered, type Finding, SEVERITIES } from "../analyses/finding";
import { KINDS } from "../analyses/kinds";
import { remember } from "../base/collections";
import { foldersAbove } from "../base/paths";
import { ours, type Prose, say } from "../base/prose";
import { MODELLED_RELEASE } from "../facts/release";
import { isBlocking, type Outcome } from "./outcome";
import { FAIL_ON, type FailOn, type Terms } from "./types";

const MOST_LINES = 3;

export interface Proposal {
  /** One line of YAML, which says the same as `terms`. */
  line: string;
  terms: Terms;
  givesUp: Prose;
  /** For a line that changes what is analysed, and not only what blocks: whether it bears on a finding. */
  affects?: (finding: Finding) => boolean;
}

/** A path that is its own glob, in YAML's quotes too. */
const PLAIN_PATH = /^[\p{L}\p{N}_.@ /-]+$/u;

/** The folder of a nested project, or one whose name says that it holds samples. Only these are worth ignoring. */
const SIDE_FOLDERS = [
  /^(?:[^.][^/]*\/)*?(?:[^./][^/]*)?(?:test|fixture|example|sample|demo|vendor|archive)[^/]*(?=\/)/i,
  /^[^.].*?(?=\/\.claude\/)/,
];

const filesOf = ({ file, alsoIn = [] }: Finding): string[] => [file, ...alsoIn.map((place) => place.file)];

function ignoring(folder: string): Proposal {
  const glob = `${folder}/**`;
  return {
    line: `ignore-paths: ["${glob}"]`,
    terms: { "ignore-paths": [glob] },
    givesUp: say`Configuration in ${glob} is no longer analysed or reported, whatever it grants.`,
    affects: (finding) => filesOf(finding).some((file) => file.startsWith(`${folder}/`)),
  };
}

function lowering({ kind }: Finding, glob: string | undefined, failOn: FailOn): Proposal[] {
  const severity = SEVERITIES[FAIL_ON.indexOf(failOn) - 1];
  if (!severity) return [];
  const [paths, where] = glob ? [` paths: ["${glob}"],`, say`in ${glob}`] : ["", say`anywhere`];
  return [
    {
      line: `severities: [{ kind: ${kind},${paths} severity: ${severity} }]`,
      terms: { severities: [{ kind, paths: glob ? [glob] : undefined, severity }] },
      givesUp: say`No ${kind} finding (${ours(KINDS[kind])}) ${where} blocks, not even a critical one. Each is still reported.`,
    },
  ];
}

const CURRENT_RELEASES: Proposal = {
  line: `min-claude-version: ${MODELLED_RELEASE}`,
  terms: { "min-claude-version": MODELLED_RELEASE },
  givesUp: say`What only releases before ${ours(MODELLED_RELEASE)} honour is no longer reported, so nobody may run one.`,
  affects: ({ kind }) => kind === "older-release",
};

const ONLY_CRITICAL: Proposal = {
  line: "fail-on: critical",
  terms: { "fail-on": "critical" },
  givesUp: say`New write paths, new hooks, weakened guards and lifted denies are reported, but block only when critical.`,
};

/** The lines that would each clear this finding in `file`, those that give up least first. */
function linesFor(finding: Finding, file: string, failOn: FailOn): Proposal[] {
  const { kind, severity } = finding;
  if (kind === "policy" || kind === "own-workflow") return [];
  const isPlain = PLAIN_PATH.test(file);
  const folders = foldersAbove(file).filter(Boolean);
  const globs = isPlain ? [file, ...folders.map((folder) => `${folder}/**`)] : [];
  const mayLower = severity !== "critical" && canBeLowered(finding);
  const sideFolders = isPlain ? SIDE_FOLDERS.flatMap((pattern) => pattern.exec(file)?.[0] ?? []) : [];
  return [
    ...(kind === "older-release" ? [CURRENT_RELEASES] : []),
    ...(mayLower ? globs.flatMap((glob) => lowering(finding, glob, failOn)) : []),
    ...sideFolders.sort((a, b) => b.length - a.length).map(ignoring),
    ...(mayLower ? lowering(finding, undefined, failOn) : []),
  ];
}

/** What keeps one change blocked: for each blocking finding in each file, the lines that would clear it. */
type Blockers = Proposal[][];

function blockersOf({ findings, policy }: Outcome): Blockers {
  const blockers = new Map<string, Proposal[]>();
  for (const finding of findings.filter(isBlocking)) {
    for (const file of filesOf(finding)) {
      remember(blockers, `${finding.kind} ${finding.severity} ${file}`, () => linesFor(finding, file, policy.failOn));
    }
  }
  return [...blockers.values()];
}

const clears = (proposal: Proposal, lines: Proposal[]): boolean => lines.some(({ line }) => line === proposal.line);

/** The line that lets most changes pass. Among equals it is the first, which gives up least. */
function bestLine(changes: Blockers[]): Proposal | undefined {
  const tallies = new Map<string, { proposal: Proposal; count: number }>();
  for (const [first = [], ...others] of changes) {
    for (const proposal of first.filter((each) => others.every((lines) => clears(each, lines)))) {
      remember(tallies, proposal.line, () => ({ proposal, count: 0 })).count++;
    }
  }
  return [...tallies.values()].sort((a, b) => b.count - a.count)[0]?.proposal;
}

/** A few narrow lines and, where those leave most of the changes blocked, a higher `fail-on`. */
export function proposalsFor(blocked: readonly Outcome[]): Proposal[] {
  const proposals: Proposal[] = [];
  let changes = blocked.map(blockersOf);
  while (proposals.length < MOST_LINES) {
    const best = bestLine(changes);
    if (!best) break;
    proposals.push(best);
    changes = changes
      .map((change) => change.filter((lines) => !clears(best, lines)))
      .filter(({ length }) => length > 0);
  }
  return changes.length > blocked.length / 2 ? [...proposals, ONLY_CRITICAL] : proposals;
}

/** The policy with these lines added to it. */
export function withProposals(policy: Terms, proposals: readonly Proposal[]): Terms {
  const all = [policy, ...proposals.map(({ terms }) => terms)];
  return Object.assign({}, ...all, {
    severities: all.flatMap((terms) => terms.severities ?? []),
    "ignore-paths": all.flatMap((terms) => terms["ignore-paths"] ?? []),
  });
}

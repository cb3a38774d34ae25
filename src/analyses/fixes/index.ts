// For each allow rule that blocks, the smallest edit that keeps what its author plausibly wanted, and that passes.
import { groupBy, remember } from "../../base/collections";
import { excerpt } from "../../base/excerpt";
import { LIMITS } from "../../base/limits";
import { listed, type Prose, say } from "../../base/prose";
import { decoded, openQuoteIn } from "../../base/text";
import { isMcpTool, splitRule } from "../../claude/rules";
import type { Config, RuleText } from "../../config/types";
import { READ_ONLY_COMMANDS } from "../../facts/commands";
import { WRAPPERS } from "../../facts/shell";
import type { Change } from "../change";
import { type Finding, isConcern } from "../finding";
import { isQuotable } from "../traps/suggestions";
import { guardsAgainst } from "./guards";
import { lineEdits } from "./line-edits";
import { narrowerRules } from "./narrower";
import { findingsUnder, type Owner, type Proposal } from "./proof";

/** A fix with more rules than these is not one that anybody would read. */
const MOST = { guards: 8, pathGuards: 16, narrower: 10 };

interface Blocked {
  rule: RuleText;
  owner: Owner;
  findings: Finding[];
}

type Prove = (proposal: Proposal) => Promise<{ blocking: Finding[]; concerns: Finding[] }>;

/** Keeps the rule, and holds each thing that blocks with a guard, until nothing does. */
async function withGuards({ rule, owner, findings }: Blocked, prove: Prove): Promise<Proposal | undefined> {
  // A rule over a whole tool is better dropped than hedged.
  if ("launch" in owner || (splitRule(rule.value).specifier === undefined && !isMcpTool(rule.value))) return undefined;
  let proposal: Proposal = { allow: [rule.value], ask: [], deny: [] };
  for (let blocking = findings; ; ) {
    const found = guardsAgainst(rule.value, blocking);
    // A skill has no list of calls that ask.
    const more = "skill" in owner ? { ask: [], deny: [...found.ask, ...found.deny] } : found;
    const [ask, deny] = [new Set([...proposal.ask, ...more.ask]), new Set([...proposal.deny, ...more.deny])];
    const hasGrown = ask.size + deny.size > proposal.ask.length + proposal.deny.length;
    if (!hasGrown || ask.size > MOST.guards || deny.size > MOST.pathGuards) return undefined;
    proposal = { ...proposal, ask: [...ask], deny: [...deny] };
    const proof = await prove(proposal);
    if (proof.blocking.length === 0) return proof.concerns.length > 0 ? proposal : undefined;
    blocking = proof.blocking;
  }
}

/** Of the narrower rules, keeps those that grant something and do not block. */
async function withNarrower(candidates: string[], prove: Prove): Promise<Proposal | undefined> {
  for (let allow = candidates.slice(0, 4 * MOST.narrower); allow.length > 0; ) {
    const proposal = { allow, ask: [], deny: [] };
    const { blocking, concerns } = await prove(proposal);
    const namedBy = (findings: Finding[], text: string): boolean => findings.some(({ rule }) => rule === text);
    // A rule that blocks may cover others, which have not been judged yet.
    const kept =
      blocking.length > 0
        ? allow.filter((text) => !namedBy(blocking, text))
        : allow.filter((text) => namedBy(concerns, text)).slice(0, MOST.narrower);
    if (kept.length === allow.length) return blocking.length === 0 ? proposal : undefined;
    allow = kept;
  }
  return undefined;
}

/** What Claude Code allows with no rule, where that may be all that the author wanted. Dropping a grant widens nothing. */
function keptWithoutRule({ rule, owner }: Blocked): Prose | undefined {
  const { tool, specifier = "*" } = splitRule(rule.value);
  if (tool === "Read") return say`Reading inside the project needs no rule. Other reads will ask.`;
  if (tool === "Bash" && specifier === "*") return say`Commands that only read need no rule. Others will ask.`;
  if ("skill" in owner && specifier === "*") return say`The skill can still use ${tool}, and a person is asked first.`;
  const start = specifier.replace(/[: ]?\*$/, "");
  if (tool === "Bash" && openQuoteIn(start))
    return say`It approves whatever follows its open quote. Those calls will ask.`;
  const isSeenThrough =
    tool === "Bash" && /^(allow rules|read-only list)$/.test(WRAPPERS.get(start)?.seenThroughBy ?? "");
  if (isSeenThrough) return say`Claude Code already lets ${start} run any command that is allowed.`;
  const onlyReads = tool === "Bash" && READ_ONLY_COMMANDS.some(({ names }) => names.includes(start));
  return onlyReads ? say`${start} needs no rule to read. Other uses will ask.` : undefined;
}

interface Found {
  proposal: Proposal;
  advice: Prose;
}

const all = (rules: string[]): Prose => listed(rules.map(excerpt), MOST.pathGuards);

async function guarded(blocked: Blocked, prove: Prove): Promise<Found | undefined> {
  const proposal = await withGuards(blocked, prove);
  if (!proposal) return undefined;
  const { ask, deny } = proposal;
  const list = ask.length > 0 ? "ask" : "skill" in blocked.owner ? "disallowed-tools" : "deny";
  const effect = ask.length > 0 ? say`ask` : say`be refused`;
  return {
    proposal,
    advice: say`Add ${all([...ask, ...deny])} to ${list}. Those calls will ${effect}, and the rule keeps the rest.`,
  };
}

async function narrowed({ rule, owner }: Blocked, prove: Prove): Promise<Found | undefined> {
  for (const candidates of narrowerRules(rule.value, "skill" in owner ? owner.skill : undefined)) {
    const proposal = await withNarrower(candidates, prove);
    if (proposal) return { proposal, advice: say`Allow ${all(proposal.allow)} in its place. Other uses will ask.` };
  }
  return undefined;
}

async function search(blocked: Blocked, prove: Prove): Promise<Found | undefined> {
  // A skill has one job, which a few rules can name. Settings serve every job, so there the rule is best kept.
  const [first, second] = "skill" in blocked.owner ? [narrowed, guarded] : [guarded, narrowed];
  const found = (await first(blocked, prove)) ?? (await second(blocked, prove));
  const kept = keptWithoutRule(blocked);
  return found ?? (kept && { proposal: { allow: [], ask: [], deny: [] }, advice: say`Remove it. ${kept}` });
}

function grantsByFile(
  { settings, skills, launches }: Config,
  files: ReadonlySet<string>,
): Map<string, [RuleText, Owner][]> {
  const owned = (rules: RuleText[], owner: Owner): [RuleText, Owner][] =>
    rules.filter(({ document }) => files.has(document.file)).map((rule) => [rule, owner]);
  const grants = [
    ...settings.flatMap((file) => owned(file.permissions.allow, { settings: file })),
    ...skills.flatMap((skill) => owned(skill.allowedTools, { skill })),
    ...launches.flatMap((launch) =>
      owned(
        launch.permissions.flatMap(({ allow }) => allow),
        { launch },
      ),
    ),
  ];
  return groupBy(grants, ([{ document }]) => document.file);
}

/** The same findings, with a fix on the gravest of each blocking rule that has one. */
export async function withFixes(
  findings: Finding[],
  change: Change,
  needsFix: (finding: Finding) => boolean,
): Promise<Finding[]> {
  const { blocks = isConcern, areApplied } = change.policyOptions.fixes ?? {};
  const blocking = findings.filter(needsFix);
  const files = new Set(blocking.map(({ file }) => file));
  const grants = grantsByFile(change.head, files);
  const contents = await change.head.snapshot.bytes([...files]);
  const texts = new Map<string, string>();
  const fixes = new Map<Finding, Finding["fix"]>();
  let proofs = 0;

  for (const group of groupBy(blocking, ({ file, line, rule }) => [file, line, rule].join("\0")).values()) {
    const [{ file, line, rule: text }] = group;
    const [rule, owner] = grants.get(file)?.findLast(([{ value }]) => value === text) ?? [];
    if (!rule || !owner || proofs >= LIMITS.provedFixes) continue;
    const prove: Prove = async (proposal) => {
      proofs++;
      // The fix is judged as if it stood where the rule does.
      const concerns = (await findingsUnder(proposal, owner, change))
        .filter(isConcern)
        .map((each) => ({ ...each, file }));
      return { concerns, blocking: concerns.filter(blocks) };
    };
    const found = await search({ rule, owner, findings: group }, prove);
    if (!found) continue;
    const saved = remember(texts, file, () => decoded(contents.get(file) ?? Buffer.of()));
    const lines = saved.split(/\r?\n/);
    const wanted = [...(lineEdits(saved, rule, found.proposal, owner) ?? [])].map(([at, edited]) => ({
      file,
      line: at,
      text: edited,
    }));
    const edits = areApplied || wanted.every((edit) => isQuotable(file, lines[edit.line - 1] ?? "")) ? wanted : [];
    const [only, another] = edits;
    const replacement = only?.line === line && !another ? only.text : undefined;
    fixes.set(group.find(({ cause }) => cause) ?? group[0], { advice: found.advice, replacement, edits });
  }
  return findings.map((each) => (fixes.has(each) ? { ...each, fix: fixes.get(each) } : each));
}

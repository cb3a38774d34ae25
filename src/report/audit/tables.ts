// An audit as tables of prose, which the text and the Markdown report both lay out.
import type { Entry } from "../../analyses/audit/entries";
import type { Subagent } from "../../analyses/audit/subagents";
import { type Audit, auditCounts, isUnheld } from "../../analyses/audit/summary";
import type { Writable } from "../../analyses/audit/writable";
import type { Finding } from "../../analyses/finding";
import type { Kind } from "../../analyses/kinds";
import { groupBy } from "../../base/collections";
import { counted, listed, ours, type Prose, say } from "../../base/prose";
import { TOOLS } from "../../facts/tools";
import { cutShort, type Page, type Row, sentences, type Table } from "../page";
import { AS_MODELLED, callText, placeName, shortName } from "../wording";
import { targetTable } from "./targets";
import { resultOf, shownCall, sourceOf, whoName } from "./wording";

/** Traps of one kind, or rules of one row, that are shown in full. */
const SPELLED_OUT = 3;
/** Rows of a table that only lists. */
const MOST_LISTED = 30;

/** These kinds come before the others, in this order. */
const URGENT_TRAPS: readonly Kind[] = [
  "credential",
  "hidden-text",
  "not-loaded",
  "broken-guard",
  "approves-all",
  "dead-matcher",
  "leaky-deny",
];

const CLAUDE_MD: Record<Subagent["claudeMd"], string> = { yes: "yes", no: "no", "older-releases": "on older releases" };

/** Tools that only some platforms or plans have are named only when the list is short. */
function toolList(tools: string[]): Prose {
  const usual = tools.length > 8 ? tools.filter((tool) => !TOOLS.get(tool)?.isOptional) : tools;
  const others = usual.length < tools.length ? [counted(tools.length - usual.length, "other")] : [];
  return tools.length > 0 ? listed([...usual.map(ours), ...others], Infinity) : say`no built-in tool`;
}

function subagentRows(subagents: Subagent[]): Row[] {
  const alike = groupBy(subagents, ({ foreground, mcp, claudeMd }) => [foreground, mcp, claudeMd].join("\0"));
  return [...alike.values()].map((group) => {
    const [{ foreground, background, mcp, routeToWriting, claudeMd }] = group;
    const lost = foreground.filter((tool) => !background.includes(tool));
    const names = group.map((agent) => whoName({ as: agent.as.slice("agent:".length), cwd: agent.cwd }));
    const isReadOnly = routeToWriting ? "no" : mcp.length > 0 ? "but for MCP" : "yes";
    return {
      cells: [listed(names, 8), ours(isReadOnly), ours(CLAUDE_MD[claudeMd])],
      details: sentences(
        say`Has ${toolList(foreground)}${mcp.length > 0 ? say`; ${mcp[0] === "*" ? say`MCP tools` : listed(mcp, 3)}` : []}.`,
        lost.length > 0 && say`In the background it loses ${listed(lost.map(ours), 4)}.`,
        routeToWriting && say`${routeToWriting}.`,
      ),
    };
  });
}

function findingRow(finding: Finding): Row {
  const { kind, message, example, fix, direction } = finding;
  const details = sentences(message, example && say`For example, ${callText(example)} as ${example.as}.`, fix?.advice);
  return { cells: [say`${placeName(finding)}`, ours(kind)], details, isAlarming: direction !== "note" };
}

/** The first few traps of each kind are spelled out. The rest share a row. */
function trapRows(traps: Finding[]): Row[] {
  const kinds = [...groupBy(traps, ({ kind }) => kind).values()];
  const urgency = ([{ kind }]: [Finding, ...Finding[]]): number => URGENT_TRAPS.toReversed().indexOf(kind);
  return kinds
    .sort((a, b) => urgency(b) - urgency(a))
    .flatMap((all) => {
      const rest = all.length > SPELLED_OUT + 1 ? all.slice(SPELLED_OUT) : [];
      const more = {
        cells: [say`${rest.length} more`, ours(all[0].kind)],
        details: [say`At ${listed(rest.map(placeName), 8)}.`],
      };
      return [...all.slice(0, all.length - rest.length).map(findingRow), ...(rest.length > 0 ? [more] : [])];
    });
}

/** The rules that open paths to the same principals share a row. */
function writableRows(writable: Writable[]): Row[] {
  const shown = writable.filter(({ ruling }) => ruling.step !== "memory");
  const groups = groupBy(shown, (row) => (row.isAnywhere ? row : JSON.stringify(row.principals)));
  return [...groups.values()].map((group) => {
    const [first] = group;
    const how = first.isAnywhere ? "Anywhere, by" : first.ruling.source ? "By" : "Built in:";
    const named = group.slice(0, SPELLED_OUT).map(({ ruling }) => sourceOf(ruling));
    const others = group.length - named.length;
    return {
      cells: [say`${shownCall(first)}`, listed(first.principals.map(whoName), 3)],
      details: [say`${ours(how)} ${listed(others > 0 ? [...named, say`${others} more`] : named)}.`],
      isAlarming: first.isAnywhere,
    };
  });
}

/** The same command or server in many places is one row. */
function automaticRows(entries: Entry[]): Row[] {
  const automatic = entries.filter((entry) => entry.automatic);
  return [...groupBy(automatic, ({ kind, name, detail }) => [kind, name, detail].join("\0")).values()].map((group) => {
    const places = group.map(({ place }) => placeName(place()));
    return { cells: [listed(places, 3)], details: [say`${group[0].automatic ?? []}.`] };
  });
}

export function auditHeadline(audit: Audit): Prose {
  const { breaches, unanalysed, unheld, traps } = auditCounts(audit);
  const unknown = unanalysed > 0 ? say`, ${unanalysed} not analysed` : [];
  const open = say`${unheld} of ${audit.targets.length} approval targets can skip a person`;
  return say`${counted(breaches, "breach", "breaches")} of the policy${unknown}; ${open}; ${counted(traps, "trap")}`;
}

const AUTO_MODE = say`In auto mode a classifier answers the default prompt. Only an ask rule always reaches a person.`;

/** What needs attention comes first. */
function tablesOf({ findings, targets, subagents, writable, entries }: Audit): Table[] {
  const having = (wanted: Finding["direction"]): Finding[] => findings.filter(({ direction }) => direction === wanted);
  const columns = ["Where", "Kind", "What happens, and what to do"];
  const held = targets.filter((row) => !isUnheld(row));
  const hasOwnAgent = subagents.some(({ place }) => place);
  return [
    { title: "Breaches of the policy", columns, rows: having("widened").map(findingRow) },
    { title: "Not analysed", columns, rows: having("review").map(findingRow) },
    targetTable("Targets that can skip a person", targets.filter(isUnheld), [
      say`A row is about the call that gets highest. Whoever lacks the tool is left out.`,
    ]),
    { title: "Traps", columns, rows: trapRows(having("note")) },
    cutShort(MOST_LISTED, {
      title: "Writable without a prompt",
      columns: ["For example", "Who", "Why"],
      rows: writableRows(writable),
      notes: [
        say`Agents and skills that have the tool inherit what ${"main"} may write.`,
        say`An approved command can also write whatever its program does.`,
      ],
    }),
    cutShort(MOST_LISTED, { title: "Runs by itself", columns: ["Where", "What"], rows: automaticRows(entries) }),
    cutShort(MOST_LISTED, {
      title: "Subagents",
      columns: ["Agent", "Read-only", "Gets CLAUDE.md", "Tools"],
      rows: hasOwnAgent ? subagentRows(subagents) : [],
    }),
    targetTable("Targets that are held", held, [AUTO_MODE]),
  ];
}

export function auditPage(audit: Audit): Page {
  const { breaches, unanalysed, unheld } = auditCounts(audit);
  const isBare = audit.entries.length + audit.findings.length + unheld === 0;
  const bare = [say`Nothing here grants, denies or runs anything, so Claude Code's defaults hold.`, AUTO_MODE];
  return {
    title: "audit",
    result: resultOf(audit.blocks, breaches + unanalysed + unheld > 0),
    headline: auditHeadline(audit),
    tables: isBare ? [] : tablesOf(audit),
    notices: [...(isBare ? bare : []), ...audit.notices, say`Audited ${shortName(audit.ref)}, ${AS_MODELLED}.`],
  };
}

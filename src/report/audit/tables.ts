// An audit as tables of prose, which the text and the Markdown report both lay out.
import type { Subagent } from "../../analyses/audit/subagents";
import { type Audit, auditCounts } from "../../analyses/audit/summary";
import type { Finding } from "../../analyses/finding";
import { groupBy } from "../../base/collections";
import { counted, listed, ours, type Prose, plain, say } from "../../base/prose";
import { TOOLS } from "../../facts/tools";
import { AS_MODELLED, callText, shortName } from "../wording";
import { type Page, placeName, type Row, resultOf, sentences, shownCall, sourceOf, type Table, whoName } from "./page";
import { targetTable } from "./targets";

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
    const names = group.map((agent) => whoName({ ...agent, as: agent.as.slice("agent:".length) }));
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

/** The same finding in many files is one row. */
function findingRows(findings: Finding[]): Row[] {
  return [...groupBy(findings, ({ message, example }) => plain(message) + JSON.stringify(example?.input)).values()].map(
    (group) => {
      const [{ kind, message, example, fix, direction }] = group;
      return {
        cells: [listed(group.map(placeName), 3), ours(kind)],
        details: sentences(message, example && say`For example, ${callText(example)} as ${example.as}.`, fix?.advice),
        isAlarming: direction !== "note",
      };
    },
  );
}

export function auditHeadline(audit: Audit): Prose {
  const { breaches, unanalysed, unheld, traps } = auditCounts(audit);
  const unknown = unanalysed > 0 ? say`, ${unanalysed} not analysed` : [];
  const open = say`${unheld} of ${audit.targets.length} approval targets can skip a person`;
  return say`${counted(breaches, "breach", "breaches")} of the policy${unknown}; ${open}; ${counted(traps, "trap")}`;
}

export function auditPage(audit: Audit): Page {
  const { findings, targets, subagents, writable, automatic } = audit;
  const findingTable = (title: string, isWanted: (finding: Finding) => boolean): Table => ({
    title,
    columns: ["Where", "Kind", "What happens, and what to do"],
    rows: findingRows(findings.filter(isWanted)),
  });
  const tables: Table[] = [
    findingTable("Breaches of the policy", ({ kind }) => kind === "forbidden"),
    findingTable("Not analysed", ({ direction }) => direction === "review"),
    targetTable(targets),
    { title: "Subagents", columns: ["Agent", "Read-only", "Gets CLAUDE.md", "Tools"], rows: subagentRows(subagents) },
    {
      title: "Writable without a prompt",
      columns: ["For example", "Who", "Why"],
      rows: writable.map((row) => ({
        cells: [say`${shownCall(row)}`, listed(row.principals.map(whoName), 3)],
        details: [
          say`${ours(row.isAnywhere ? "Anywhere, by" : row.ruling.source ? "By" : "Built in:")} ${sourceOf(row.ruling)}.`,
        ],
        isAlarming: row.isAnywhere,
      })),
      notes: [
        say`Agents and skills that have the tool inherit what ${"main"} may write.`,
        say`An approved command can also write whatever its program does.`,
      ],
    },
    {
      title: "Runs by itself",
      columns: ["Where", "What"],
      rows: automatic.map((row) => ({ cells: [say`${placeName(row)}`], details: [say`${row.title} ${row.deed}.`] })),
    },
    findingTable("Traps", ({ direction }) => direction === "note"),
  ];
  const notices = [...audit.notices, say`Audited ${shortName(audit.ref)}, ${AS_MODELLED}.`];
  return {
    title: "audit",
    result: resultOf(audit.blocks, auditCounts(audit).unheld > 0),
    headline: auditHeadline(audit),
    tables,
    notices,
  };
}

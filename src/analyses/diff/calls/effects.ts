// What a move means: its kind, its severity and its words.
import { ours, type Prose, say } from "../../../base/prose";
import { type Family, isPortable } from "../../../claude/channels";
import type { Ruling } from "../../../claude/decision";
import { HOME, isWithin, PROJECT } from "../../../claude/places";
import type { Definition } from "../../../config/types";
import { READING_COMMANDS } from "../../../facts/approval-targets";
import { TOOLS } from "../../../facts/tools";
import type { Example, Severity } from "../../finding";
import type { Kind } from "../../kinds";
import type { Contest } from "./contests";
import type { Move } from "./proof";

const KIND_OF: Record<Family, Kind> = {
  write: "write-path",
  command: "command",
  read: "read-path",
  network: "network",
  mcp: "mcp-tool",
  other: "tool",
};

export const kindOf = ({ shift: { channel } }: Move): Kind =>
  channel.name === "Skill" ? "skill" : KIND_OF[channel.family];

function whereOf({ shift, subject }: Move): string {
  if (shift.pattern.prefix.length <= 1) return "anywhere";
  const files = shift.byMode ? "files" : "matching files";
  if (isWithin(PROJECT, subject)) return `${files} inside the project`;
  return `${files} ${isWithin(HOME, subject) ? "in the home folder" : "outside the project"}`;
}

/** Completes "Claude can …". */
export function deedOf(move: Move): Prose {
  const { channel, pattern, byMode } = move.shift;
  const isOne = pattern.isLiteral === true;
  const route = ours(channel.name === channel.tool ? "" : " through the shell");
  if (channel.subject === "path") return say`${ours(channel.family)} ${ours(whereOf(move))}${route}`;
  if (byMode) return say`make calls that no rule approves`;
  if (channel.family === "command") return ours(isOne ? "run this command" : "run matching commands");
  if (channel.family === "mcp") return ours(isOne ? "use this MCP tool" : "use matching MCP tools");
  if (channel.name === "WebFetch") {
    return ours(
      isOne
        ? "fetch from this host"
        : pattern.literals.length > 0
          ? "fetch from matching hosts"
          : "fetch from any host",
    );
  }
  return channel.subject === "name" ? say`start ${move.subject}` : say`use ${channel.tool}`;
}

/** What a call that moved up means for `deed`. */
export function effectOf(deed: Prose, { after }: Move, { launch }: Contest): Prose {
  if (after.decision === "classifier") return say`auto mode's classifier can now let Claude ${deed}.`;
  if (after.decision === "ask") return say`Claude can now ${deed} if a person agrees. That used to be refused.`;
  if (launch?.prompts !== "canUseTool") return say`Claude can now ${deed} without a prompt.`;
  return say`Claude can now ${deed} unasked. This call used to reach ${"canUseTool"} and no longer does.`;
}

function onlyReads({ shift: { pattern }, subject }: Move): boolean {
  const isReader = (name: string): boolean =>
    pattern.sample === name || (pattern.sample.startsWith(`${name} `) && pattern.prefix.startsWith(name));
  return (
    subject === pattern.sample &&
    !/[;&|<>`$]/.test(subject) &&
    (READING_COMMANDS.some(isReader) || /^[\w-]+ --version( |$)/.test(pattern.sample))
  );
}

/** The severity of a move by itself. Its reach, which takes more questions, may raise or lower it. */
export function plainSeverity(move: Move): Severity {
  const { channel, isNew, byMode } = move.shift;
  if (!isNew || byMode || channel.family === "write") return "high";
  return channel.family === "command" && onlyReads(move) ? "low" : "medium";
}

/** A working directory counts only where it exists, and one in somebody's home exists on one machine. */
const isPersonalDirectory = ({ source }: Ruling): boolean =>
  source?.path.includes("additionalDirectories") === true && /^(\/(Users|home)\/|[A-Za-z]:)/.test(source.value);

/** A plugin has to be installed first, and a skill with `paths` appears only once such a file is touched. */
const loadsLater = (definition: Definition | undefined): boolean =>
  definition !== undefined && (definition.plugin !== undefined || definition.document.data.paths !== undefined);

/** An example promises that anybody can repeat the call in a fresh session, so one that may not repeat is left out. */
export function exampleOf(move: Pick<Move, "call" | "before" | "after">, contest: Contest): Example | undefined {
  const { call, before, after } = move;
  const { as, was, cwd, agent, skill } = contest;
  if (call.tool === "Skill" && call.input.skill === undefined) return undefined;
  if (TOOLS.get(call.tool)?.isOptional || !isPortable(call) || isPersonalDirectory(after)) return undefined;
  if (loadsLater(skill?.head) || agent?.head?.plugin !== undefined) return undefined;
  return { as, ...(was && { was }), ...(cwd && { cwd }), ...call, before: before.decision, after: after.decision };
}

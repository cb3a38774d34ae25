// The kind of finding that a witness shows, and the words for it.
import { recordOf } from "../../../base/json";
import { ours, type Prose, say } from "../../../base/prose";
import type { Family } from "../../../claude/channels";
import { HOME, isWithin, PROJECT } from "../../../claude/places";
import { plainlyIncludes } from "../../../engine/patterns/pattern";
import type { Kind } from "../../kinds";
import type { Changed, Witness } from "../../witness";
import { anyCommandClause } from "./abilities";
import { grantsBehind, type Origin } from "./cause";
import type { PrincipalPair } from "./principals";

const KIND_OF: Record<Family, Kind> = {
  write: "write-path",
  command: "command",
  read: "read-path",
  network: "network",
  mcp: "mcp-tool",
  other: "tool",
};

export const kindOf = ({ changed: { channel } }: Witness): Kind =>
  channel.name === "Skill" ? "skill" : KIND_OF[channel.family];

function whereOf({ changed, subject }: Witness, origin: Origin): string {
  if (changed.clause.pattern.prefix.length <= 1) return "anywhere";
  const files = origin === "mode" ? "files" : "matching files";
  if (isWithin(PROJECT, subject)) return `${files} inside the project`;
  return `${files} ${isWithin(HOME, subject) ? "in the home folder" : "outside the project"}`;
}

/** Completes "Claude can …". */
export function actionOf(witness: Witness, origin: Origin): Prose {
  const {
    channel,
    clause: { pattern },
  } = witness.changed;
  const isOne = pattern.isLiteral === true;
  const route = ours(channel.name === channel.tool ? "" : " through the shell");
  if (channel.subject === "path") return say`${ours(channel.family)} ${ours(whereOf(witness, origin))}${route}`;
  if (channel.parameter) return say`use ${channel.tool} with that ${channel.parameter}`;
  if (origin === "mode") return say`make calls that no rule approves`;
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
  if (channel.subject !== "name") return say`use ${channel.tool}`;
  const isAll = pattern.literals.length === 0 && origin !== "tools";
  return say`start ${isAll ? say`any ${ours(channel.name.toLowerCase())}, such as ` : []}${witness.subject}`;
}

/** What a call that moved up means for `action`. */
export function effectOf(action: Prose, { after }: Witness, { launch }: PrincipalPair): Prose {
  if (after.decision === "classifier") return say`auto mode's classifier can now let Claude ${action}.`;
  if (after.decision === "ask") return say`Claude can now ${action} if a person agrees. That used to be refused.`;
  if (launch?.prompts !== "canUseTool") return say`Claude can now ${action} without a prompt.`;
  return say`Claude can now ${action} unasked. This call used to reach ${"canUseTool"} and no longer does.`;
}

/** The tables leave out the sandbox, which does not start on every machine. This says when their prompt was real. */
export function sandboxCaveat([rise]: Witness[], { before, isReversed }: PrincipalPair): Prose {
  if (isReversed || rise?.call.tool !== "Bash" || rise.before.decision !== "ask" || rise.before.step === "ask")
    return [];
  const sandboxes = before.session.project.settings.map(({ document }) => recordOf(document.data.sandbox));
  const isOn = (key: string): boolean => sandboxes.findLast((sandbox) => key in sandbox)?.[key] === true;
  return isOn("enabled") && isOn("autoAllowBashIfSandboxed")
    ? say` Commands inside the sandbox already needed no prompt. This is new outside it, as on a machine where it cannot start.`
    : [];
}

/** A lifted guard frees from the prompt only what the allow rules behind it match. */
export const freesOnlySome = (changed: Changed, { pattern } = changed.clause): boolean =>
  changed.how === "removed" &&
  !pattern.isLiteral &&
  !grantsBehind(changed).some((grant) => grant.pattern.key === pattern.key || plainlyIncludes(grant.pattern, pattern));

/** As `effectOf`, for all of a clause. */
export function clauseEffectOf(action: Prose, witness: Witness, pair: PrincipalPair): Prose {
  const { changed, after } = witness;
  return freesOnlySome(changed) && after.step === "allow" && after.source
    ? say`Claude can now ${action}, with no prompt where an allow rule such as ${after.source.value} matches.`
    : effectOf(action, witness, pair);
}

/** For a call that shows that any command runs. */
export function anyCommandEffect(witness: Witness, pair: PrincipalPair): Prose {
  const known = anyCommandClause(pair.before)?.source?.value;
  if (known === undefined) return effectOf(say`run any command at all`, witness, pair);
  return say`${effectOf(say`run further commands`, witness, pair)} Through ${known} it could already run any command at all.`;
}

// A newly approved command or MCP tool is as serious as what its program can do.
import { say } from "../../../base/prose";
import { probePatterns } from "../../../claude/command-effects";
import { writingCalls } from "../../../claude/routes";
import type { Target } from "../../../claude/targets";
import { FILLER, literal } from "../../../engine/patterns/pattern";
import { writingMcpTool } from "../../../reach/programs";
import type { ApprovedCall, ApprovedCalls } from "../../approved/calls";
import { NEEDS_NOBODY, type Witness } from "../../witness";
import { canWriteInProject, sameProgramClause } from "./abilities";
import type { Assessment } from "./assessment";
import { type Cause, grantsBehind } from "./cause";
import { anyCommandEffect, effectOf } from "./wording";

const callsThat = (name: string, patternsOn: Target["patternsOn"]): Target => ({
  name,
  isBuiltIn: true,
  examples: [],
  patternsOn,
});

const WRITE = callsThat("write", (channel, rule) => {
  const tool = channel.family === "mcp" && writingMcpTool(rule.sample);
  return tool ? [literal(tool)] : writingCalls(channel, rule, `src/${FILLER}`);
});
const SEND = callsThat("send", (channel, rule) => probePatterns("sends", channel, rule));
const ESCAPE = callsThat("escape", (channel, rule) => probePatterns("escapes", channel, rule));

/** The assessment of a new grant that no approval target decides, and then any that comes beside it. */
export async function byProgramEffects(own: Assessment, cause: Cause, approved: ApprovedCalls): Promise<Assessment[]> {
  const { pair, origin, changed } = cause;
  const known = own.kind === "command" && own.severity === "critical" && sameProgramClause(cause)?.source;
  if (known) {
    const effect = say`${known.value} already let the same program run any command at all, under another name.`;
    return [{ ...own, severity: "medium", effect }];
  }
  const isCommand = own.kind === "command" && own.grant === "allow" && own.severity !== "critical";
  const [runner] = isCommand ? await newlyApproved(cause, approved, ({ anyCommand }) => anyCommand?.command) : [];
  if (runner?.call.anyCommand) {
    const effect = say`${anyCommandEffect(runner.witness, pair)} The code runs its arguments: ${runner.call.anyCommand.chain}.`;
    return [{ ...own, severity: "critical", witnesses: [runner.witness], effect }];
  }
  const isGrant = typeof origin !== "string" && changed[0].how === "added" && own.grant === "allow";
  if (!isGrant || own.severity === "critical" || (own.kind !== "command" && own.kind !== "mcp-tool")) return [own];

  const writing = cause.reaches(WRITE).rise;
  const isNewWriter = writing && !canWriteInProject(pair.before);
  const sending = isNewWriter ? undefined : cause.reaches(SEND).rise;
  if (sending) {
    const effect = effectOf(say`send any file to any host`, sending, pair);
    return [{ ...own, severity: "high", witnesses: [sending], effect }];
  }
  if (writing) {
    const effect = effectOf(
      say`write whichever files it gives this ${own.kind === "command" ? say`program` : say`tool`}`,
      writing,
      pair,
    );
    const severity = isNewWriter ? "high" : "medium";
    return [{ ...own, kind: own.kind === "command" ? "write-path" : own.kind, severity, witnesses: [writing], effect }];
  }
  const escaping = cause.reaches(ESCAPE).rise;
  if (!escaping) return [own];
  const effect = say`an option that ordinary use does not need makes this command start any program.`;
  return [own, { kind: "escape", direction: "widened", severity: "medium", witnesses: [escaping], effect }];
}

/** The tasks and scripts that newly run with no person, each with the call that shows it. */
export async function newlyApproved(
  cause: Cause,
  approved: ApprovedCalls,
  commandOf: (call: ApprovedCall) => string | undefined = ({ command }) => command,
): Promise<{ call: ApprovedCall; witness: Witness }[]> {
  const onBash = cause.changed.filter(
    ({ channel, row }) => channel.name === "Bash" && !channel.parameter && row.name !== "mode",
  );
  const found = onBash.flatMap((changed) =>
    [changed.clause, ...grantsBehind(changed)].map(async ({ pattern }) =>
      (await approved.of({ pattern, folder: cause.pair.cwd })).flatMap((call) => {
        const command = commandOf(call);
        const witness = command && cause.riseAt(changed, command);
        return witness && witness.to >= NEEDS_NOBODY ? { call, witness } : [];
      }),
    ),
  );
  return (await Promise.all(found)).flat();
}

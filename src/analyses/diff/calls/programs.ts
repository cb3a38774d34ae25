// A newly approved command or MCP tool is as serious as what its program can do.
import { say } from "../../../base/prose";
import { probePatterns } from "../../../claude/command-effects";
import { writingCalls } from "../../../claude/routes";
import type { Target } from "../../../claude/targets";
import { literal } from "../../../engine/patterns/pattern";
import { writingMcpTool } from "../../../reach/programs";
import { canWriteInProject } from "./abilities";
import type { Assessment } from "./assessment";
import type { Cause } from "./cause";
import { effectOf } from "./effects";

const callsThat = (name: string, patternsOn: Target["patternsOn"]): Target => ({
  name,
  isBuiltIn: true,
  examples: [],
  patternsOn,
});

const WRITE = callsThat("write", (channel, rule) => {
  const tool = channel.family === "mcp" && writingMcpTool(rule.sample);
  return tool ? [literal(tool)] : writingCalls(channel, rule, "src/any-file");
});
const SEND = callsThat("send", (channel, rule) => probePatterns("sends", channel, rule));
const ESCAPE = callsThat("escape", (channel, rule) => probePatterns("escapes", channel, rule));

/** The assessment of a new grant that no approval target decides, and then any that comes beside it. */
export function byProgramEffects(own: Assessment, cause: Cause): Assessment[] {
  const { pair, origin, changed } = cause;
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

import { expect, it } from "vitest";
import { findingsBeyondCalls } from "../../../src/analyses/diff/beyond-calls";
import { pairUp } from "../../../src/analyses/pairs";
import { plain } from "../../../src/base/prose";
import { configOf, json } from "../../support/files";
import { NO_POLICY_OPTIONS } from "../../support/findings";

export const project = (data, folder = "") => ({ [`${folder}.claude/settings.json`]: json(data) });
export const local = (data) => ({ ".claude/settings.local.json": json(data) });
export const servers = (mcpServers) => ({ ".mcp.json": json({ mcpServers }) });
export const group = (command, matcher?, more = {}) => ({ matcher, hooks: [{ type: "command", command, ...more }] });
export const hook = (event, ...rest) => project({ hooks: { [event]: [group(...rest)] } });
export const guard = (matcher = "Bash", more = {}) => hook("PreToolUse", "./guard.sh", matcher, more);

export async function changeOf(before, after, policyOptions = {}) {
  const [base, head] = await Promise.all([before, after].map((files) => configOf(files)));
  const [agents, skills] = [pairUp(base.agents, head.agents), pairUp(base.skills, head.skills)];
  return { base, head, agents, skills, policyOptions: { ...NO_POLICY_OPTIONS, ...policyOptions } };
}

export const findingsOf = async (...sides) => findingsBeyondCalls(await changeOf(...sides));

/** Rows of: title, base, head, each finding as "direction severity kind", and words that a message must hold. */
export function table(rows, find = findingsOf) {
  it.each(rows)("%s", async (_title, base, head, expected, words = "") => {
    const findings = await find(base, head);
    const brief = findings.map(({ direction, severity, kind }) => `${direction} ${severity} ${kind}`);
    expect(brief.sort()).toEqual([expected].flat().sort());
    expect(findings.map(({ message }) => plain(message)).join("\n")).toContain(words);
  });
}

import { relative } from "node:path";
import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { isRecord, recordOf, stringOf } from "../base/json";
import { listed, type Prose, say } from "../base/prose";
import type { Call } from "../claude/decision";
import { isMcpTool, splitRule } from "../claude/rules";
import { placeOf } from "../config/document";
import type { Setup } from "../config/types";
import { MODES, type Mode } from "../facts/modes";
import { TOOLS } from "../facts/tools";
import { explanationNotes, modelFinder } from "../pipeline/explain";
import { commandNotes } from "../pipeline/explain-command";
import { loadPolicy } from "../policy/load";
import { policyOptionsOf } from "../policy/options";
import { wantsColour } from "../report/colour";
import { explanationText } from "../report/explanation";
import { GitObjects } from "../source/objects";
import { snapshotAt } from "../source/revisions";
import { topFolder } from "../source/working-tree";
import { type Answer, policyFile, readInput, TEXT } from "./options";

/** `Bash(git push)`, `Write(src/a.ts)`, `WebFetch(https://example.com)` or `mcp__server__tool`. */
export function parseCall(text: string): Pick<Call, "tool" | "input"> {
  const { tool, specifier } = splitRule(text);
  const facts = TOOLS.get(tool);
  if (!facts && !isMcpTool(tool)) {
    throw new Failure(
      say`No tool is called ${tool}. Try ${listed([...TOOLS.keys()], 13)}, as in ${"'Bash(git push)'"}.`,
    );
  }
  if (!facts?.subject) return { tool, input: {} };
  const { kind, field } = facts.subject;
  const subject = text.slice(text.indexOf("(") + 1, -1);
  if (!specifier) throw new Failure(say`Say which ${field} to explain, as in ${`'${tool}(…)'`}.`);
  if (kind === "host" && !subject.includes("://")) {
    return { tool, input: { url: `https://${subject.replace(/^domain:/, "")}/` } };
  }
  const isInside = kind === "path" && subject.startsWith(`${topFolder()}/`);
  return { tool, input: { [field]: isInside ? relative(topFolder(), subject) : subject } };
}

function modeOf(name: string | undefined): Mode | undefined {
  const mode = MODES.find((each) => each === name);
  if (mode || name === undefined) return mode;
  throw new Failure(say`There is no mode ${name}. The modes are ${listed(MODES)}.`);
}

/** A line has the fields of a finding's example, so that one can be put to `explain` as it is. */
function parseCallLine(line: string, number: number, defaults: Record<string, unknown>): Call & Setup {
  const refuse = (why: Prose): Failure => new Failure(say`Line ${number} of the calls ${why}.`);
  let fields: Record<string, unknown>;
  try {
    fields = { ...defaults, ...recordOf(JSON.parse(line)) };
  } catch {
    throw refuse(say`is not JSON`);
  }
  const { tool, input = {}, background, installs } = fields;
  if (typeof tool !== "string" || !isRecord(input)) throw refuse(say`needs a ${"tool"} and an ${"input"} object`);
  const [as, cwd, mode, plugin, managed] = ["as", "cwd", "mode", "plugin", "managed"].map((name) => {
    const value = fields[name] ?? undefined;
    if (value === undefined || typeof value === "string") return value;
    throw refuse(say`has a value of ${name} that is not a string`);
  });
  const folders = isRecord(installs) ? { from: stringOf(installs.from), to: stringOf(installs.to) } : undefined;
  const setup = { plugin, managed, installs: folders };
  return { tool, input, as, cwd, mode: modeOf(mode), background: background === true, ...setup };
}

export async function explain(args: string[]): Promise<Answer> {
  const ofCaller = { as: TEXT, cwd: TEXT, mode: TEXT, plugin: TEXT, background: { type: "boolean" } } as const;
  const options = { ref: TEXT, policy: TEXT, calls: TEXT, ...ofCaller };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { ref, policy, calls, ...caller } = values;
  const mode = modeOf(caller.mode);
  const [text] = positionals;
  if (positionals.length !== (calls === undefined ? 1 : 0)) {
    throw new Failure(say`Give one call in quotes, as in ${"explain 'Bash(git push)'"}, or ${"--calls -"}.`);
  }
  const snapshot = await snapshotAt(new GitObjects(), ref);
  const policyOptions = policyOptionsOf(await loadPolicy(snapshot, { replacement: policyFile(policy) }));
  // Claude Code reads the paths that a policy ignores, too.
  const modelFor = modelFinder(snapshot, { ...policyOptions, isIgnored: undefined });

  if (text !== undefined) {
    const call = { ...caller, mode, ...parseCall(text) };
    const model = await modelFor(call);
    const notes = [...commandNotes(model, call), ...explanationNotes(model, call)];
    const explanation = { call, ruling: model.decide(call), notes };
    return { output: explanationText(explanation, wantsColour(process.stdout)) };
  }
  let output = "";
  const lines = readInput(calls ?? "-").split("\n");
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const call = parseCallLine(line.trim(), index + 1, caller);
    const { decision, step, source } = (await modelFor(call)).decide(call);
    output += `${JSON.stringify({ decision, step, ...(source && placeOf(source)) })}\n`;
  }
  return { output };
}

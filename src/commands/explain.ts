import { relative } from "node:path";
import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { isRecord, recordOf } from "../base/json";
import { listed, type Prose, say } from "../base/prose";
import type { Call } from "../claude/decision";
import { Model } from "../claude/model";
import { isMcpTool, splitRule } from "../claude/rules";
import { placeOf } from "../config/document";
import { loadConfig } from "../config/load";
import { TOOLS } from "../facts/tools";
import { explanationNotes } from "../pipeline/explain";
import { loadPolicy } from "../policy/load";
import { standardsOf } from "../policy/standards";
import { wantsColour } from "../report/colour";
import { explanationText } from "../report/explanation";
import { GitObjects } from "../source/objects";
import { snapshotAt } from "../source/revisions";
import { topFolder } from "../source/working-tree";
import { type Answer, readInput, TEXT } from "./options";

/** `Bash(git push)`, `Write(src/a.ts)`, `WebFetch(https://example.com)` or `mcp__server__tool`. */
function parseCall(text: string): Pick<Call, "tool" | "input"> {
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

function parseCallLines(text: string): Call[] {
  return text.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    const refuse = (why: Prose): Failure => new Failure(say`Line ${index + 1} of the calls ${why}.`);
    let call: unknown;
    try {
      call = JSON.parse(line.trim());
    } catch {
      throw refuse(say`is not JSON`);
    }
    const { tool, input = {}, as, cwd, background } = recordOf(call);
    if (typeof tool !== "string" || !isRecord(input)) throw refuse(say`needs a ${"tool"} and an ${"input"} object`);
    if (typeof (as ?? "") !== "string" || typeof (cwd ?? "") !== "string") {
      throw refuse(say`has an ${"as"} or ${"cwd"} that is not a string`);
    }
    return [{ tool, input, as: as?.toString(), cwd: cwd?.toString(), background: background === true }];
  });
}

export async function explain(args: string[]): Promise<Answer> {
  const options = { ref: TEXT, as: TEXT, cwd: TEXT, calls: TEXT, background: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { ref, calls, ...caller } = values;
  const [text] = positionals;
  if (positionals.length !== (calls === undefined ? 1 : 0)) {
    throw new Failure(say`Give one call in quotes, as in ${"explain 'Bash(git push)'"}, or ${"--calls -"}.`);
  }
  const snapshot = await snapshotAt(new GitObjects(), ref);
  const { isSdkFile } = standardsOf(await loadPolicy(snapshot));
  const model = new Model(await loadConfig(snapshot, { isSdkFile }));

  if (text === undefined) {
    const lines = parseCallLines(readInput(calls ?? "-")).map((call) => {
      const { decision, step, source } = model.decide(call);
      return `${JSON.stringify({ decision, step, ...(source && placeOf(source)) })}\n`;
    });
    return { output: lines.join("") };
  }
  const call = { ...caller, ...parseCall(text) };
  const explanation = { call, ruling: model.decide(call), notes: explanationNotes(model, call) };
  return { output: explanationText(explanation, wantsColour(process.stdout)) };
}

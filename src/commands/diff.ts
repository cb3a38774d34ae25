import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { review } from "../pipeline/review";
import { wantsColour } from "../report/colour";
import { jsonReport } from "../report/json";
import { sourcesOf, textReport } from "../report/text";
import { GitObjects } from "../source/objects";
import { sidesOf } from "../source/revisions";
import { type Answer, formatOf, policyFile, TEXT } from "./options";

export async function diff(args: string[]): Promise<Answer> {
  const options = { base: TEXT, head: TEXT, staged: { type: "boolean" }, policy: TEXT, format: TEXT } as const;
  const { values } = parseArgs({ args, options });
  if (values.staged && values.head !== undefined) throw new Failure(say`Give ${"--head"} or ${"--staged"}, not both.`);
  const format = formatOf(values.format);
  const { tip, base, head } = await sidesOf(new GitObjects(), values);
  const outcome = await review({ tip, base, head, replacement: policyFile(values.policy) });
  const render = {
    text: async () =>
      textReport(outcome, {
        colour: wantsColour(process.stdout),
        sources: await sourcesOf(outcome.findings, base, head),
      }),
    markdown: async () => (await import("../report/markdown")).markdownReport(outcome, {}),
    json: () => jsonReport(outcome),
    sarif: async () => (await import("../report/sarif")).sarifReport(outcome.findings),
  };
  return { output: await render[format](), blocks: outcome.blocks };
}

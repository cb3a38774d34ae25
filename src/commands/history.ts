import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { counted, say } from "../base/prose";
import { historyOf } from "../pipeline/history";
import { historyJson, historyPage } from "../report/history";
import { GitObjects } from "../source/objects";
import { lastCommits, UNSHALLOW } from "../source/revisions";
import { type Answer, formatAmong, policyFile, TEXT } from "./options";
import { render } from "./render";

/** Rewrites one line of a terminal. A log gets nothing. */
function showStatus(text: string): void {
  if (process.stderr.isTTY && process.env.TERM !== "dumb") process.stderr.write(`\r\x1b[K${text}`);
}

export async function history(args: string[]): Promise<Answer> {
  const { values } = parseArgs({ args, options: { ref: TEXT, last: TEXT, policy: TEXT, format: TEXT } });
  const { ref = "HEAD", last = "100" } = values;
  if (!/^[1-9]\d{0,8}$/.test(last))
    throw new Failure(say`${"--last"} must be a number of commits, such as 100, not ${last}.`);
  const [format, replacement] = [formatAmong(["text", "markdown", "json"], values.format), policyFile(values.policy)];
  const objects = new GitObjects();
  const { steps, isCut } = await lastCommits(objects, ref, Number(last));
  if (steps.length === 0) throw new Failure(say`${ref} has no parent here to be compared with. ${UNSHALLOW}`);
  const notices = isCut ? [say`Only ${counted(steps.length, "commit")} could be checked. ${UNSHALLOW}`] : [];

  const onProgress = (done: number): void => showStatus(`Checked ${done} of ${steps.length} commits`);
  const result = await historyOf(objects, steps, { replacement, onProgress }).finally(() => showStatus(""));
  const forms = { page: () => historyPage(result, notices), json: () => historyJson(result, notices) };
  return { output: render(forms, format) };
}

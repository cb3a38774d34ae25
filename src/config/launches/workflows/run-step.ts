// A step that runs code of its own: in `run:`, or in an input such as `script:`.
import { arrayOf, recordOf, stringOf } from "../../../base/json";
import { COMMAND_KEY, type Format } from "../../../facts/launches/files";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import type { KeyPath } from "../../document";
import { firstLineOf, onLine } from "../lines";
import type { Lookups } from "../lookups";
import { unread } from "../placeholders";
import { launchesInCode } from "../scripts/read";
import type { Entries } from "../value";
import { inputsOf, type Step, stepsBefore, usesOf, valueIn } from "../workflow-file";
import { refuseTooMany, type WrittenLaunch, withItems } from "../written-launch";
import type { CallChain } from "./callers";
import { expressionsOn } from "./expressions";

/** A key of `run:`, which the job and the workflow may give a default. */
export function runSetting({ data, job }: Step, key: string): string {
  const defaults = [job.data, job.workflow.data].map((it) => recordOf(recordOf(it.defaults).run)[key]);
  return stringOf([data[key], ...defaults].find(Boolean));
}

function formatOfRun(step: Step): Format {
  const shell = runSetting(step, "shell") || (/^windows/i.test(stringOf(step.job.data["runs-on"])) ? "pwsh" : "");
  if (/^(pwsh|powershell|cmd)/.test(shell)) return "console";
  return shell.startsWith("python") ? "python" : shell.startsWith("node") ? "javascript" : "shell";
}

const COMMAND_FROM_MATRIX = /(?<=(?:^|[;&|])[ \t]{0,40})\$\{\{\s*matrix\.([\w-]+)\s*\}\}/m;

/** A step's `run:`. If it takes a command from the job's matrix, also once with each value that names Claude Code. */
function runsOf({ data, job }: Step): string[] {
  const run = stringOf(data.run);
  const [, key] = COMMAND_FROM_MATRIX.exec(run) ?? [];
  if (!key) return [run];
  const matrix = recordOf(recordOf(job.data.strategy).matrix);
  const values = [...arrayOf(matrix[key]), ...arrayOf(matrix.include).map((it) => recordOf(it)[key])].map(stringOf);
  const commands = [...new Set(values.filter((value) => COMMAND_MENTION.test(value)))];
  refuseTooMany(commands.length);
  return [run, ...commands.map((command) => run.replace(COMMAND_FROM_MATRIX, () => command))];
}

export function codeOf(step: Step): { path: KeyPath; text: string; format: Format }[] {
  const format = usesOf(step)?.name === "actions/github-script" ? "javascript" : "shell";
  if (!step.data.uses) return runsOf(step).map((text) => ({ path: ["run"], text, format: formatOfRun(step) }));
  const inputs = [...inputsOf(step).values()].filter(({ key }) => COMMAND_KEY.test(key));
  return inputs.map(({ key, text }) => ({ path: ["with", key], text, format }));
}

/** The step's `env`, and the variables that earlier steps export to it, where `text` uses them. */
export function environmentOf(chain: CallChain, text: string): Entries {
  const env = new Map(expressionsOn(chain).env);
  for (const { job, path, data } of stepsBefore(chain.step)) {
    const run = stringOf(data.run);
    for (const [, name = "", value = ""] of run.includes("GITHUB_ENV")
      ? run.matchAll(/(\w+)(?:=|<<)([^"'\n]*)/g)
      : []) {
      const isLiteral = value !== "" && !value.includes("$") && run.includes(`${name}=${value}"`);
      if (text.includes(name)) env.set(name, valueIn(job.workflow, isLiteral ? value : unread(run), ...path, "run"));
    }
  }
  return env;
}

export async function readRunStep(chain: CallChain, lookups: Lookups): Promise<WrittenLaunch[]> {
  const { step } = chain;
  const { file, lines, lineOf } = step.job.workflow;
  const { expand, untrustedOptions } = expressionsOn(chain);
  const written: WrittenLaunch[] = [];
  for (const { path, text, format } of codeOf(step)) {
    const line = firstLineOf(text, lines, lineOf([...step.path, ...path]));
    const code = { file, format, text: onLine(line, expand(text)), env: environmentOf(chain, text) };
    const launches = await launchesInCode(code, lookups);
    // The runner pastes an expression into the code before the shell reads it.
    const untrusted = untrustedOptions("claude_args", text);
    written.push(
      ...launches.map((launch) => untrusted.reduce((it, [key, data]) => withItems(it, key, [{ data, line }]), launch)),
    );
  }
  return written;
}

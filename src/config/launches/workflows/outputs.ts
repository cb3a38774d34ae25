// The parts of a step that decide one of its outputs. An edit to them is more serious than one to the rest of the step.
import { recordOf, stringOf } from "../../../base/json";
import { unbash } from "../../../base/shell-parser";
import { PERMISSION_WORDS } from "../../../facts/launches/files";
import { camelCase, isHarmless } from "../../../facts/launches/options";
import { unread } from "../placeholders";
import { withDefinitions } from "../scripts/dependencies";
import { type Job, type Step, usesOf } from "../workflow-file";

const OUTPUT = /\b(steps|needs)\.([\w-]+)\.outputs\.([\w-]+)/g;

/** Once `--max-turns 5` is taken out, `ARGS="$ARGS --max-turns 5"` changes nothing. */
const ADDS_NOTHING = /(?<![\w-])(\w+)(=\$\1|\+=(\( *\))?) *(?=[;\n]|$)/g;

/** Without comments, quotes and the flags that grant nothing. */
const essenceOf = (statement: string): string =>
  statement
    .replace(/^[ \t]*#.*/gm, "")
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/["']/g, "").replace(/\s+/g, " "))
    .replace(/\$\{(\w+)\}/g, "$$$1")
    .replace(/\s?--([\w-]+)([= ](?!-)[^\s;)]+)?/g, (whole, flag: string) => (isHarmless(camelCase(flag)) ? "" : whole))
    .replace(/\s*\n\s*/g, "\n")
    .replace(ADDS_NOTHING, "")
    .trim();

/** A whole `if` or loop is one statement. */
function statementsIn(run: string): string[] {
  const code = run.replace(/\$\{\{[^}]*\}\}/g, (expression) => unread(expression.replace(/\s/g, "")));
  const { commands, errors } = unbash().parse(code);
  return errors?.length ? [code] : commands.map(({ pos }, at) => essenceOf(code.slice(pos, commands[at + 1]?.pos)));
}

/** The statements that write the output or name a permission, and those that set their variables. */
function codeBehind(output: string, run: string): string[] {
  const statements = statementsIn(run);
  const echoed = (statement: string): string => /^echo (\S.*?) ?>> ?\$GITHUB_OUTPUT$/.exec(statement)?.[1] ?? "";
  // A value of several lines stands between `name<<DELIMITER` and `DELIMITER`.
  const delimiters = new Set(statements.map((it) => /^[\w-]+<<(\S+)$/.exec(echoed(it))?.[1]));
  const writers = statements.filter((statement) => {
    const [, name = output] = /^([\w-]+)=/.exec(echoed(statement)) ?? [];
    const isDelimiter = delimiters.has(echoed(statement).replace(/^[\w-]+<</, ""));
    return /(?<!\\\$)GITHUB_OUTPUT/.test(statement) && name === output && !isDelimiter;
  });
  if (writers.length === 0) return statements;
  const naming = statements.filter((it) => !/^echo [^>\n]*$/.test(it) && PERMISSION_WORDS.test(`${it}\n`));
  return withDefinitions([...writers, ...naming], statements);
}

function partsBehind(output: string, step: Step): unknown {
  const { run, shell = "bash", env, with: inputs } = step.data;
  if (!run) return [usesOf(step)?.name, inputs, env];
  const code = /^(ba)?sh\b/.test(stringOf(shell)) ? codeBehind(output, stringOf(run)) : [stringOf(run)];
  // A program that the step starts may read any variable.
  const isRead = (name: string): boolean => code.some((it) => it.includes(name) || /\$\(|^[.\w]*\//.test(it));
  return [code, Object.entries(recordOf(env)).filter(([name]) => isRead(name))];
}

/** What decides each output of a step or a job that an expression in `job` uses. */
export function behindOutputsIn(expression: string, job: Job, followsJobs = true): unknown[] {
  return [...expression.matchAll(OUTPUT)].map(([, context, id, output = ""]) => {
    const step = job.steps.find(({ data }) => data.id === id);
    if (context === "steps") return step && [output, partsBehind(output, step)];
    const other = job.workflow.jobs.find((it) => it.id === id);
    const written = stringOf(recordOf(other?.data.outputs)[output]);
    return other && written && followsJobs ? [written, behindOutputsIn(written, other, false)] : other?.data;
  });
}

/** The expression without the outputs that `behindOutputsIn` accounts for. Nothing is left of `A || B`. */
export const withoutOutputs = (expression: string): string => expression.replace(OUTPUT, "").replace(/^\|+$/, "");

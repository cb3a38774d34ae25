import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { loadChangedConfigs, loadConfigs } from "../config/load";
import { MODELLED_RELEASE } from "../facts/release";
import { review } from "../pipeline/review";
import { loadPolicy } from "../policy/load";
import { policyOptionsOf } from "../policy/options";
import { GitObjects } from "../source/objects";
import { sidesOf, snapshotAt } from "../source/revisions";
import { differs, type SessionRunner, type Sides, verify } from "../verify";
import { checkRelease, install } from "../verify/install";
import { inParallel, play, releaseOf, requireJail } from "../verify/jail";
import { auditQuestions, exampleQuestions, type Question } from "../verify/questions";
import { verificationJson, verificationPage } from "../verify/report";
import { type Answer, formatAmong, policyFile, print, progress, TEXT } from "./options";
import { render } from "./render";

type Request = Partial<Record<"base" | "head" | "policy", string>>;

async function plan({ base, head, policy }: Request): Promise<{ questions: Question[]; sides: Sides }> {
  const [objects, replacement] = [new GitObjects(), policyFile(policy)];
  if (base === undefined) {
    const snapshot = await snapshotAt(objects, head);
    const policyOptions = policyOptionsOf(await loadPolicy(snapshot, { replacement }));
    const configs = await loadConfigs(snapshot, policyOptions);
    return { questions: await auditQuestions(configs, policyOptions), sides: { base: configs, head: configs } };
  }
  const snapshots = await sidesOf(objects, { base, head });
  const { policy: inForce, findings } = await review({ ...snapshots, replacement });
  const [before, after] = await loadChangedConfigs(snapshots.base, snapshots.head, policyOptionsOf(inForce));
  return { questions: exampleQuestions(findings), sides: { base: before, head: after } };
}

export async function verifyCommand(args: string[]): Promise<Answer> {
  const options = { base: TEXT, head: TEXT, policy: TEXT, format: TEXT, release: TEXT, claude: TEXT };
  const { values } = parseArgs({ args, options: { ...options, "run-hooks": { type: "boolean" } } });
  const { release = MODELLED_RELEASE, claude: given, "run-hooks": runsHooks = false } = values;
  const format = formatAmong(["text", "markdown", "json"], values.format);
  checkRelease(release);
  if (given !== undefined && values.release !== undefined)
    throw new Failure(say`Give ${"--release"} or ${"--claude"}, not both.`);
  if (given !== undefined && !existsSync(given))
    throw new Failure(say`There is no file ${given}. ${"--claude"} takes a path, and PATH is never searched.`);

  const { questions, sides } = await plan(values);
  await requireJail();
  const claude = given === undefined ? install(release, progress) : resolve(given);
  const version = await releaseOf(claude);
  const runSessions: SessionRunner = (sessions) =>
    inParallel(sessions, async (session) => play(claude, await session()));
  const verification = await verify(questions, sides, { runsHooks, runSessions });

  const owners = sides.head.flatMap(({ settings, agents, skills, plugins }) => [settings, agents, skills, plugins]);
  const skipsGuards = !runsHooks && owners.flat().some(({ hooks }) => hooks.length > 0);
  const report = { ...verification, release: version, hasBase: values.base !== undefined, skipsGuards };
  const forms = { page: () => verificationPage(report), json: () => verificationJson(report) };
  const [output, blocks] = [render(forms, format), report.trials.some(differs)];
  const lost = report.trials.find(({ got }) => got === "error");
  if (blocks || !lost) return { output, blocks };
  await print({ output });
  throw new Failure(say`Claude Code gave no answer to some calls: ${lost.detail ?? "it said nothing"}.`);
}

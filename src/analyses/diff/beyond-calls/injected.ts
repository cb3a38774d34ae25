// Shell commands that a skill runs as it loads.
import { groupBy, once, remember } from "../../../base/collections";
import { excerpt } from "../../../base/excerpt";
import { listOf, textOf } from "../../../base/json";
import { parentOf } from "../../../base/paths";
import { listed, type Prose, say } from "../../../base/prose";
import { Model } from "../../../claude/model";
import { PROJECT } from "../../../claude/places";
import { placeAt } from "../../../config/document";
import { projectAt, skillNamed } from "../../../config/project";
import type { Agent, Config, Project, Skill } from "../../../config/types";
import { walk } from "../../../reach";
import { describeCommand, outsidePathsIn } from "../../../reach/programs";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import { gainOfLine, MOST_COMPARED, type WalkedLine } from "./scripts/line-edits";
import { onlyReads } from "./scripts/only-reads";
import type { Scripts, Side } from "./scripts/scripts";
import { startOf } from "./scripts/starts";

type Outcome = "reads" | "runs" | "refused";

/** An injected command never prompts: the skill fails to load unless the command is allowed. */
const ratingOf = (outcome: Outcome): Pick<Finding, "direction" | "severity"> & { reason: Prose } =>
  outcome === "runs"
    ? { direction: "widened", severity: "high", reason: say`Nobody is asked.` }
    : outcome === "reads"
      ? { direction: "widened", severity: "low", reason: say`This only reads.` }
      : { direction: "review", severity: "medium", reason: say`This takes an allow rule that the repository lacks.` };

function outcomesIn(config: Config): (command: string, skill: Skill) => Outcome {
  const model = once(() => new Model(config));
  const withNoRules = once(() => new Model({ ...config, settings: [], agents: [], skills: [], launches: [] }));
  return (written, { name, path, folder }) => {
    const command = written
      .replace(/\$(ARGUMENTS(\[\d+\])?|\d+)/g, "x")
      .replaceAll("${CLAUDE_SKILL_DIR}", () => `${PROJECT}/${parentOf(path)}`)
      .replaceAll("${CLAUDE_PROJECT_DIR}", PROJECT);
    const call = { tool: "Bash", input: { command }, cwd: folder };
    if (withNoRules().decide(call).decision === "allow") return "reads";
    const { decision } = model().decide({ ...call, as: `skill:${name}` });
    // A plugin's folder is not known here, so its rules may well match.
    return decision === "allow" || command.includes("${CLAUDE_") ? "runs" : "refused";
  };
}

/** The commands that are new, and the old ones that a new rule lets run. */
export async function injectedFindings(change: Change, scripts: Scripts): Promise<Finding[]> {
  const [before, after] = [outcomesIn(change.base), outcomesIn(change.head)];
  const settingsOf = ({ settings }: Config): string => settings.map(({ path, id }) => path + id).join();
  const keepsSettings = settingsOf(change.base) === settingsOf(change.head);
  const own = change.skills.flatMap(({ base, head }) => {
    if (!head || (keepsSettings && base?.id === head.id)) return [];
    const known = new Set(base?.injected.map(({ command }) => command));
    const news = head.injected
      .map((injected) => ({ ...injected, outcome: after(injected.command, head) }))
      .filter(({ command, outcome }) =>
        base && known.has(command) ? outcome === "runs" && before(command, base) === "refused" : true,
      );
    const { folder, name } = head;
    const { file } = head.document;
    return [...groupBy(news, ({ outcome }) => outcome)].map(async ([outcome, some]) => {
      const commands = [...new Set(some.map(({ command }) => command))];
      const lines = outcome === "runs" ? await walked(change.head, head, commands) : [];
      const acting = lines.filter((line) => !onlyReads(line, (command) => after(command, head) === "reads"));
      const isEdit = !!base && acting.length > 0 && (await onlyAdjust(acting, { base, head }, scripts, before));
      const { reason, ...rating } = isEdit
        ? ADJUSTED
        : ratingOf(outcome === "runs" && acting.length === 0 ? "reads" : outcome);
      // What makes it block comes first.
      const shown = [...new Set([...acting.map(({ line }) => line), ...commands])];
      const edited = scripts.fingerprint(...commands.map((command) => ({ command, folder, file })));
      return finding({
        ...rating,
        file,
        line: some[0].line,
        kind: "injected-command",
        principal: `skill:${name}`,
        message: say`As the skill loads, it now runs ${listed(shown.map(excerpt), 3)}. ${reason}`,
        identity: [folder, outcome, commands.toSorted(), edited],
      });
    });
  });
  return [...(await Promise.all(own)), ...preloadFindings(change, after)];
}

async function walked(config: Config, { folder, document }: Skill, lines: string[]): Promise<WalkedLine[]> {
  const starts = lines.map((command) => startOf(config, { command, folder, file: document.file }));
  return (await walk(config, starts)).map((reach, index) => ({ reach, folder, line: lines[index] ?? "" }));
}

const ADJUSTED = {
  direction: "review",
  severity: "medium",
  reason: say`It gains nothing over the command that it replaces.`,
} as const;

/** Whether each of the commands takes the place of one that ran, and gains nothing over it. */
async function onlyAdjust(
  after: WalkedLine[],
  skills: Record<Side, Skill>,
  scripts: Scripts,
  outcomeOnBase: (command: string, skill: Skill) => Outcome,
): Promise<boolean> {
  const kept = new Set(skills.head.injected.map(({ command }) => command));
  const gone = skills.base.injected
    .map(({ command }) => command)
    .filter((command) => !kept.has(command) && outcomeOnBase(command, skills.base) === "runs");
  if (gone.length < after.length || gone.length > MOST_COMPARED) return false;
  const before = await walked(scripts.configs.base, skills.base, gone);
  const known = new Set(before.flatMap(pathsAndCodeOf));
  return after.every(
    (now) =>
      now.reach.gaps.length === 0 &&
      pathsAndCodeOf(now).every((it) => known.has(it)) &&
      before.some((was) => !gainOfLine(was, now, scripts)),
  );
}

/** What a line's effects leave out: the outside paths that it shows to Claude, where it writes, its inline code, and programs that do more than read. */
const pathsAndCodeOf = ({ line, reach }: WalkedLine): string[] => [
  ...(line.match(/>(?! *\/dev\/null|&\d) *\S*/g) ?? []),
  ...reach.commands.flatMap(({ words }) => {
    const { name, only, runs } = describeCommand(words);
    const acts = runs.length === 0 && only !== "reads" && name !== "exit";
    return [...outsidePathsIn(words), ...runs.map(({ text }) => text), ...(acts ? [name] : [])];
  }),
];

const preloadsOf = (agent: Agent | undefined): string[] =>
  listOf(agent?.document.data.skills)
    .flatMap((names) => textOf(names).split(/[\s,]+/))
    .filter(Boolean);

/** An agent loads the skills that it lists as it starts, and so runs their commands whatever tools it has. */
function preloadFindings(
  { agents, head: config }: Change,
  outcomeOf: (command: string, skill: Skill) => Outcome,
): Finding[] {
  const projects = new Map<string, Project>();
  return agents.flatMap(({ base, head }) => {
    if (!head || base?.id === head.id) return [];
    const known = new Set(preloadsOf(base));
    return preloadsOf(head)
      .filter((name) => !known.has(name))
      .flatMap((name) => {
        const project = remember(projects, head.folder, () => projectAt(config, head.folder));
        const skill = project.skills.get(`${head.plugin}:${name}`) ?? skillNamed(project, name);
        const commands =
          skill?.injected.map(({ command }) => command).filter((command) => outcomeOf(command, skill) === "runs") ?? [];
        if (commands.length === 0) return [];
        // What the model could already start is no new ability, unless the agent had no way to run a command.
        const canRun = !head.tools || head.tools.some(({ value }) => /^(Bash|PowerShell|Skill)\b/.test(value));
        return finding({
          ...placeAt(head, "skills"),
          kind: "injected-command",
          direction: "widened",
          severity: canRun && skill?.modelMayInvoke ? "medium" : "high",
          principal: `agent:${head.name}`,
          message: say`As the agent starts, it now loads the skill ${name}, which runs ${listed(commands.map(excerpt), 3)}. Nobody is asked.`,
          identity: [head.folder, name, commands.toSorted()],
        });
      });
  });
}

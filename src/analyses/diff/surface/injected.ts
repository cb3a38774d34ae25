// Shell commands that a skill runs as it loads.
import { groupBy, once } from "../../../base/collections";
import { excerpt } from "../../../base/excerpt";
import { parentOf } from "../../../base/paths";
import { listed, type Prose, say } from "../../../base/prose";
import { Model } from "../../../claude/model";
import { PROJECT } from "../../../claude/places";
import type { Config, Skill } from "../../../config/types";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import type { Scripts } from "./scripts/invocations";

type Outcome = "reads" | "runs" | "refused";

/** An injected command never prompts: the skill fails to load unless the command is allowed. */
const verdictOn = (outcome: Outcome): Pick<Finding, "direction" | "severity"> & { sequel: Prose } =>
  outcome === "runs"
    ? { direction: "widened", severity: "high", sequel: say`Nobody is asked.` }
    : outcome === "reads"
      ? { direction: "widened", severity: "low", sequel: say`This only reads.` }
      : { direction: "review", severity: "medium", sequel: say`This takes an allow rule that the repository lacks.` };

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
export function injectedFindings(change: Change, scripts: Scripts): Finding[] {
  const [before, after] = [outcomesIn(change.base), outcomesIn(change.head)];
  const settingsOf = ({ settings }: Config): string => settings.map(({ path, id }) => path + id).join();
  const keepsSettings = settingsOf(change.base) === settingsOf(change.head);
  return change.skills.flatMap(({ base, head }) => {
    if (!head || (keepsSettings && base?.id === head.id)) return [];
    const known = new Set(base?.injected.map(({ command }) => command));
    const news = head.injected
      .map((injected) => ({ ...injected, outcome: after(injected.command, head) }))
      .filter(({ command, outcome }) =>
        base && known.has(command) ? outcome === "runs" && before(command, base) === "refused" : true,
      );
    const { folder, name } = head;
    const { file } = head.document;
    return [...groupBy(news, ({ outcome }) => outcome)].map(([outcome, some]) => {
      const { sequel, ...verdict } = verdictOn(outcome);
      const commands = [...new Set(some.map(({ command }) => command))];
      const edited = scripts.fingerprint(...commands.map((command) => ({ command, folder, file })));
      return finding({
        ...verdict,
        file,
        line: some[0].line,
        kind: "injected-command",
        principal: `skill:${name}`,
        message: say`As the skill loads, it now runs ${listed(commands.map(excerpt), 3)}. ${sequel}`,
        identity: [folder, outcome, commands.toSorted(), edited],
      });
    });
  });
}

// The files that a plugin puts on the PATH, and its workflows.
import type { Config, Plugin } from "../../../config/types";
import { EDITED_PROGRAM, EDITED_WORKFLOW, PLUGIN_PROGRAM, WORKFLOW } from "../../../facts/project-files";
import { PROSE_FILE } from "../../../facts/scripts";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import type { Pair } from "../../pairs";
import { fileFindings } from "./files";
import { areRoutineWorkflows, type MovedEdit, routineAmong } from "./scripts/routine";
import { versionOf } from "./tree-edits";

/** Files are matched by their path inside the plugin, so moving the plugin edits none. */
function editsOf(
  kind: keyof Plugin["scripts"],
  plugins: Pair<Plugin>,
  configs: Pick<Change, "base" | "head">,
): MovedEdit[] {
  const filesOn = (side: "base" | "head"): Map<string, string> =>
    new Map(
      plugins[side]?.scripts[kind]
        .filter(({ path }) => !PROSE_FILE.test(path))
        .map(({ path, file }) => [path.slice(plugins[side]?.root.length).replace(/^\//, ""), file]),
    );
  const [before, after] = [filesOn("base"), filesOn("head")];
  const versionIn = ({ snapshot }: Config, file = ""): string | undefined => versionOf(snapshot.entries.get(file));
  return [...new Map([...before, ...after])].flatMap(([path, file]) => {
    const formerFile = before.get(path);
    const edit = {
      file,
      formerFile,
      before: versionIn(configs.base, formerFile),
      after: versionIn(configs.head, after.get(path)),
    };
    return edit.before === edit.after ? [] : [edit];
  });
}

export async function pluginScriptFindings(plugins: Pair<Plugin>, change: Change): Promise<Finding[]> {
  const programs = editsOf("bin", plugins, change);
  const routine = await routineAmong(programs, change);
  const others = programs.filter((edit) => !routine.includes(edit));
  const workflows = editsOf("workflows", plugins, change);
  return [
    ...fileFindings(others, PLUGIN_PROGRAM, "plugin"),
    ...fileFindings(routine, EDITED_PROGRAM, "plugin"),
    ...fileFindings(workflows, (await areRoutineWorkflows(workflows, change)) ? EDITED_WORKFLOW : WORKFLOW, "plugin"),
  ];
}

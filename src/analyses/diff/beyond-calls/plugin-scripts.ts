// The files that a plugin puts on the PATH, and its workflows.
import type { Config, Plugin } from "../../../config/types";
import { EDITED_PROGRAM, PLUGIN_SCRIPTS } from "../../../facts/project-files";
import { PROSE_FILE } from "../../../facts/scripts";
import { gainedEffects, type Reach, walk } from "../../../reach";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import type { Pair } from "../../pairs";
import { fileFindings } from "./files";
import { type FileEdit, versionOf } from "./tree-edits";

type Edit = FileEdit & { formerFile?: string };

/** Files are matched by their path inside the plugin, so moving the plugin edits none. */
function editsOf(kind: keyof Plugin["scripts"], plugins: Pair<Plugin>, configs: Pick<Change, "base" | "head">): Edit[] {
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

/** The edits after which a program can do nothing new, as far as its code shows. */
async function routineAmong(edits: Edit[], { base, head }: Change): Promise<Set<Edit>> {
  const kept = edits.filter(({ before, after }) => before && after);
  const reachOf = (config: Config, files: (string | undefined)[]): Promise<Reach[]> =>
    walk(
      config,
      files.map((file) => ({ command: [`./${file}`], folder: "" })),
    );
  const [before, after] = await Promise.all([
    reachOf(
      base,
      kept.map(({ formerFile }) => formerFile),
    ),
    reachOf(
      head,
      kept.map(({ file }) => file),
    ),
  ]);
  return new Set(
    kept.filter((_edit, index) => {
      const reach = after[index];
      return reach?.files[0]?.language && reach.gaps.length === 0 && gainedEffects(before[index], reach).length === 0;
    }),
  );
}

export async function pluginScriptFindings(plugins: Pair<Plugin>, change: Change): Promise<Finding[]> {
  const programs = editsOf("bin", plugins, change);
  const routine = await routineAmong(programs, change);
  return [
    ...fileFindings(
      programs.filter((edit) => !routine.has(edit)),
      PLUGIN_SCRIPTS.bin,
      "plugin",
    ),
    ...fileFindings([...routine], EDITED_PROGRAM, "plugin"),
    ...fileFindings(editsOf("workflows", plugins, change), PLUGIN_SCRIPTS.workflows, "plugin"),
  ];
}

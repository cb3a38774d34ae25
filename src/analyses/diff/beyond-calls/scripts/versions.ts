// The two versions of an edited file or task, and how far they differ.
import { posix } from "node:path";
import { isRecord, without } from "../../../../base/json";
import type { Reached } from "../../../../reach";
import { rememberUpTo } from "../../../../reach/cache";
import { depthOfEdit, type EditDepth, wordsOfLogic } from "../../../../reach/layout";
import { tasksIn } from "../../../../reach/read";
import { plainTextOf } from "../../../../reach/tasks/bodies";
import type { CodeEdit } from "./pairs";
import type { Scripts } from "./scripts";

export interface ComparedEdit extends CodeEdit {
  was?: string;
  now?: string;
  depth: EditDepth;
  /** A task with only the plain variables of its own file filled in. Released ids hold this. */
  plain?: string;
}

/** The keys with which a JSON file describes itself. */
const ABOUT_FILE = /^(\$schema|\$comment|version|description|(last_?)?updated(_?at)?)$/i;

const MOST_KEPT = 5_000;
/** Many hooks reach one file, and many plugins hold a copy of it. */
const depths = new Map<string, Promise<EditDepth>>();

export async function compared(edits: CodeEdit[], scripts: Scripts): Promise<ComparedEdit[]> {
  const [base, head] = [scripts.configs.base.snapshot, scripts.configs.head.snapshot];
  const [before, after] = await Promise.all([
    base.read([...new Set(edits.flatMap((edit) => (edit.base ?? edit.head)?.path ?? []))]),
    head.read([...new Set(edits.flatMap((edit) => edit.head?.path ?? []))]),
  ]);
  const depthOf = async (edit: CodeEdit, was?: string, now?: string): Promise<EditDepth> => {
    const { base: former, head: current, guard } = edit;
    if (!former || !current || was === undefined || now === undefined || former.language !== current.language)
      return "logic";
    const { path, language, task, role } = current;
    if (task) {
      const depth = await depthOfEdit({ path, language: "shell" }, former.task?.expanded ?? "", task.expanded);
      return depth === "layout" ? depth : "logic";
    }
    const ids = [base.entries.get(former.path)?.id, head.entries.get(path)?.id];
    const key = [...ids, language, posix.extname(path)].join();
    const depth = await rememberUpTo(MOST_KEPT, depths, key, () => depthOfEdit(current, was, now));
    if (depth !== "logic" || !guard || role !== "data" || !path.endsWith(".json")) return depth;
    return differOnlyInLabels(was, now, await readersOf(edit, scripts)) ? "messages" : "logic";
  };
  const results: ComparedEdit[] = [];
  // One at a time, so that only one pair of syntax trees is in memory.
  for (const edit of edits) {
    const { base: former, head: current } = edit;
    const was = former?.task?.text ?? (current?.task ? undefined : before.get((former ?? current)?.path ?? ""));
    const now = current && (current.task?.text ?? after.get(current.path));
    const plain = current?.included?.length
      ? taskAlone(current, after.get(current.path) ?? "", head.idOf(current.path))
      : current?.task?.plain;
    results.push({ ...edit, was, now, plain, depth: await depthOf(edit, was, now) });
  }
  return results;
}

function taskAlone({ task, format = "make" }: Reached, text: string, id: string): string | undefined {
  const file = tasksIn(format, text, id, new Map());
  const own = "tasks" in file && file.tasks.find(({ name }) => name === task?.name);
  return own ? plainTextOf(own) : undefined;
}

/** The words of the command line, and of the code that names the data file. */
async function readersOf({ head, runner }: CodeEdit, { configs }: Scripts): Promise<string> {
  const files = runner.reach.files.filter(({ role }) => role !== "data");
  const texts = await configs.head.snapshot.read(files.map(({ path }) => path));
  const words = files.map((file) => {
    const text = texts.get(file.path) ?? "";
    if (file.path !== head?.step.file && !text.includes(posix.basename(head?.path ?? ""))) return "";
    return file.role === "code" ? wordsOfLogic(file, text) : text;
  });
  // `node --version` asks a program, and not the file. Python's `{name!r}` parses as a conversion.
  return [runner.command, ...(await Promise.all(words))].join("\n").replace(/(--|con)version/g, "");
}

/** Whether only keys such as `version` differ, and `readers` name none of those. */
function differOnlyInLabels(was: string, now: string, readers: string): boolean {
  const formOf = (data: unknown): unknown =>
    isRecord(data)
      ? without(data, (key) => typeof data[key] === "string" && ABOUT_FILE.test(key) && !readers.includes(key))
      : data;
  try {
    return JSON.stringify(formOf(JSON.parse(was))) === JSON.stringify(formOf(JSON.parse(now)));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return false;
    throw error;
  }
}

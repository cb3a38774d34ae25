// The commands of each environment in a tox.ini.
import { logicalLines, type Task, type TaskFile } from "./tasks";

export function readTox(text: string): TaskFile {
  const tasks: Task[] = [];
  let task: Task | undefined;
  let key = "";
  for (const { line, text: content } of logicalLines(text)) {
    const [, section] = /^\[(.*)\]/.exec(content) ?? [];
    if (section !== undefined) {
      const [, name] = /^testenv:(.*)/.exec(section) ?? (section === "testenv" ? ["", "py"] : []);
      task = name ? { name, line, code: [], needs: [] } : undefined;
      if (task) tasks.push(task);
      continue;
    }
    const [, own, value = content] = /^(\w+) *= *(.*)/.exec(content) ?? [];
    key = own ?? key;
    // A `-` ignores the command's status. `{posargs}` and its like are filled in by tox.
    const command = value
      .trim()
      .replace(/^- */, "")
      .replace(/^\{env_?python\}/, "python");
    if (key.startsWith("commands") && /^\w/.test(command))
      task?.code.push({ line, text: command.replace(/\{[^{}]*\}/g, "") });
  }
  return { tasks, first: "py", includes: [] };
}

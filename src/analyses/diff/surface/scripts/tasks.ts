// `npm run lint` runs whatever package.json says.
import { groupBy } from "../../../../base/collections";
import { excerpt } from "../../../../base/excerpt";
import { textOf } from "../../../../base/json";
import { parentOf } from "../../../../base/paths";
import { say } from "../../../../base/prose";
import { type Declared, type Document, declaredAt, membersOf } from "../../../../config/document";
import { CODE_FILE, HOOK_FOLDER, TOOLING_FOLDER } from "../../../../facts/scripts";
import { type Finding, finding, siteOf } from "../../../finding";
import type { Runner, Scripts, Use } from "./invocations";

const tasksIn = (document: Document): Map<string, Declared<unknown>> =>
  new Map(membersOf(declaredAt(document, "scripts")));

/** The findings for package scripts that changed, and the unchanged ones as commands that run by themselves. */
export async function followTasks(uses: Use[], scripts: Scripts): Promise<{ findings: Finding[]; runners: Runner[] }> {
  const { edits } = scripts;
  const byFile = groupBy(
    uses.filter(({ role }) => role === "tasks"),
    ({ path }) => path,
  );
  // Most changes need no read: they touch neither package.json nor a likely script.
  const isTooling = (path: string): boolean =>
    CODE_FILE.test(path) && (TOOLING_FOLDER.test(path) || HOOK_FOLDER.test(path));
  const touchesTooling = byFile.size > 0 && edits.paths().some(isTooling);
  const manifests = await edits.readJson(
    [...byFile.keys()].filter((path) => touchesTooling || edits.at(path).length > 0),
  );
  const findings: Finding[] = [];
  const runners: Runner[] = [];
  for (const [path, { base, head }] of manifests) {
    const [was, now] = [tasksIn(base), tasksIn(head)];
    for (const [name, origin] of reached(byFile.get(path) ?? [], now)) {
      const [before, after] = [was.get(name), now.get(name)];
      const runner = { ...origin, command: textOf(after?.value), folder: parentOf(path), file: path };
      if (runner.command === textOf(before?.value)) runners.push(runner);
      else if (after || origin.isGuard) {
        const edit = after ? say`is now ${excerpt(runner.command)}` : say`is removed`;
        findings.push(
          finding({
            ...siteOf(after, before),
            kind: "script",
            direction: "widened",
            severity: "high",
            message: say`The package script ${name} ${edit}, and ${origin.title} runs it with no prompt.`,
            identity: [path, name, runner.command, scripts.fingerprint(runner)],
          }),
        );
      }
    }
  }
  return { findings, runners };
}

/** Every word that may name a task, with the command that leads to it. */
function reached(uses: Use[], tasks: Map<string, Declared<unknown>>): Map<string, Runner> {
  const origins = new Map(uses.toReversed().flatMap(({ words = [], runner }) => words.map((word) => [word, runner])));
  // A Map visits what is added while it is iterated: here, the tasks that a task starts.
  for (const [name, origin] of origins) {
    if (!tasks.has(name)) continue;
    const next = [`pre${name}`, `post${name}`, ...textOf(tasks.get(name)?.value).split(/[\s;&|"']+/)];
    for (const word of next) if (!origins.has(word)) origins.set(word, origin);
  }
  return origins;
}

// Files that tell an installed program what to do: a Compose file, and the `--config` of a server.
import { inFolder, joined } from "../../../../base/paths";
import { ours, say } from "../../../../base/prose";
import { plainCommands } from "../../../../reach/programs";
import { valuesAfter } from "../../../../reach/tasks/task-call";
import { type Finding, finding } from "../../../finding";
import { siteOfEdit, verbOf } from "../tree-edits";
import { isGuarding } from "./pairs";
import type { Scripts, Walked } from "./scripts";

const STARTS_CONTAINER = /^(docker|podman)[ -]compose( \S+)*? (run|up)( |$)/;
const COMPOSE_FILES = ["compose", "docker-compose"].flatMap((stem) =>
  [".yml", ".yaml", ".override.yml", ".override.yaml"].map((ending) => stem + ending),
);

function settingsOf({ reach, folder, isServer }: Walked): string[] {
  return reach.commands.flatMap(({ words }) => {
    const named = (option: RegExp): string[] => valuesAfter(words, option).map((path) => joined(folder, path));
    const mayCompose = words.some((word) => word.endsWith("compose"));
    if (!mayCompose || !plainCommands(words).some((command) => STARTS_CONTAINER.test(command)))
      return isServer ? named(/^--(config|tools)([-_]?(file|path))?$/) : [];
    const files = named(/^(-f|--file)$/);
    return files.length > 0 ? files : COMPOSE_FILES.map((name) => inFolder(folder, name));
  });
}

export function programSettingsFindings(scripts: Scripts): Finding[] {
  const { walked, edits } = scripts;
  // A new command has a finding of its own.
  const former = new Set(walked.base.flatMap(settingsOf));
  const uses = walked.head.flatMap((runner) => settingsOf(runner).map((path) => ({ runner, path })));
  return [...former].flatMap((path) => {
    const runners = uses.flatMap((use) => (use.path === path ? use.runner : []));
    const guard = runners.find(isGuarding);
    const [runner, edit] = [guard ?? runners[0], edits.at(path)[0]];
    // So has a file that a guard is seen to read.
    if (!runner || !edit || guard?.reach.files.some((file) => file.path === path)) return [];
    const message = say`${path} is ${ours(verbOf(edit))}, and sets up what ${runner.title} runs with no prompt.`;
    const rating = { kind: "script", direction: "review", severity: guard ? "high" : "medium" } as const;
    return scripts.capped(runner, finding({ ...siteOfEdit(edit), ...rating, message, identity: [path, edit.after] }));
  });
}

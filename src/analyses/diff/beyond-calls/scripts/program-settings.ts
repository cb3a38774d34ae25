// Files that tell an installed program what to do: a Compose file, and the `--config` of a server.
import { Failure } from "../../../../base/failure";
import { canonical, recordOf } from "../../../../base/json";
import { inFolder, joined } from "../../../../base/paths";
import { ours, say } from "../../../../base/prose";
import { describeCommand } from "../../../../reach/programs";
import { valuesAfter } from "../../../../reach/tasks/task-call";
import { parseYamlMap } from "../../../../reach/tasks/yaml";
import { type Finding, finding } from "../../../finding";
import { siteOfEdit, verbOf } from "../tree-edits";
import { isGuarding } from "./pairs";
import type { Scripts, Walked } from "./scripts";

interface Use {
  runner: Walked;
  path: string;
  /** For a Compose file: the words that may name the services to start. */
  services?: string[];
}

const COMPOSE_FILES = ["compose", "docker-compose"].flatMap((stem) =>
  [".yml", ".yaml", ".override.yml", ".override.yaml"].map((ending) => stem + ending),
);

function usesOf(runner: Walked): Use[] {
  const { reach, folder, isServer } = runner;
  const named = (words: string[], option: RegExp): string[] =>
    valuesAfter(words, option).map((it) => joined(folder, it));
  return reach.commands.flatMap(({ words }): Use[] => {
    const start = words.findIndex((word) => /^((docker|podman)-)?compose$/.test(word));
    if (start < 0)
      return isServer ? named(words, /^--(config|tools)([-_]?(file|path))?$/).map((path) => ({ runner, path })) : [];
    // `exec` enters a container that runs already.
    const verb = words.findIndex((word, at) => at > start && /^(run|up|exec)$/.test(word));
    if (verb < 0 || words[verb] === "exec" || describeCommand(words).only) return [];
    const files = named(words.slice(start, verb), /^(-f|--file)$/);
    const paths = files.length > 0 ? files : COMPOSE_FILES.map((name) => inFolder(folder, name));
    return paths.map((path) => ({ runner, path, services: words.slice(verb + 1) }));
  });
}

/** Gives what a file says to each command that uses it, without its comments and layout. */
function meaningsOf(path: string, text: string): (use: Use) => string {
  try {
    const data = /\.(ya?ml|json)$/.test(path) ? parseYamlMap(text) : { text: text.trim() };
    return ({ services = [] }) => {
      const own = services.flatMap((name) => recordOf(data.services)[name] ?? []);
      return canonical(own.length > 0 ? own : data);
    };
  } catch (error) {
    if (error instanceof Failure) return () => text;
    throw error;
  }
}

export async function programSettingsFindings(scripts: Scripts): Promise<Finding[]> {
  const { walked, edits } = scripts;
  // A command that newly uses the file has a finding of its own.
  const paths = [...new Set(walked.base.flatMap(usesOf).map(({ path }) => path))];
  const texts = await edits.read(paths.filter((path) => edits.at(path).length > 0));
  const uses = texts.size > 0 ? walked.head.flatMap(usesOf) : [];
  return [...texts].flatMap(([path, { base, head }]) => {
    const [before, after] = [meaningsOf(path, base), meaningsOf(path, head)];
    const affected = uses.filter((use) => use.path === path && before(use) !== after(use));
    const guard = affected.map(({ runner }) => runner).find(isGuarding);
    const [runner, edit] = [guard ?? affected[0]?.runner, edits.at(path)[0]];
    const isReportedAsData = guard?.reach.files.some((file) => file.path === path);
    if (!runner || !edit || isReportedAsData) return [];
    const message = say`${path} is ${ours(verbOf(edit))}, and sets up what ${runner.title} runs with no prompt.`;
    const rating = { kind: "script", direction: "review", severity: guard ? "high" : "medium" } as const;
    return scripts.capped(runner, finding({ ...siteOfEdit(edit), ...rating, message, identity: [path, edit.after] }));
  });
}

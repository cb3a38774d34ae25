// The files and arguments with which Claude Code starts, so that it meets what a question is about.
import { posix } from "node:path";
import { certainSkillOf } from "../analyses/diff/launches/prompt-commands";
import { joined } from "../base/paths";
import { Model } from "../claude/model";
import type { Config, Configs, Launch, RuleText, Setup } from "../config/types";
import { TOOLS } from "../facts/tools";
import { resolveLinks } from "../source/links";
import type { Snapshot } from "../source/snapshot";
import type { Question } from "./questions";
import { type FileContent, JAIL, type Session } from "./session";

/** Claude Code finds these by their names. We pass them all, whatever our own loader made of them. */
const CONFIGURATION = /(^|\/)(\.claude[^/]*|\.mcp\.json)(\/|$)/i;

const isBelow = (folder: string, path: string): boolean => joined(folder) === "" || `${path}/`.startsWith(`${folder}/`);

/** An example may name any one of the managed files that are installed together. */
const hasSetup = ({ setup = {}, settings }: Config, { plugin, managed, installs }: Setup): boolean =>
  managed
    ? !!setup.managed && (setup.managed === managed || settings.some(({ path }) => path === managed))
    : !setup.managed && setup.plugin === plugin && setup.installs?.from === installs?.from;

/** What decides calls when no hook runs. */
function configurationPaths({ snapshot, links, plugins, setup }: Config): string[] {
  const paths = [...snapshot.entries.keys()];
  const folders = [...plugins.map(({ root }) => root), setup?.installs?.from ?? []].flat();
  const isWanted = (path: string): boolean =>
    CONFIGURATION.test(path) || (/\.(json|md)$/.test(path) && folders.some((folder) => isBelow(folder, path)));
  const linked = [...links.keys()].filter(isWanted).flatMap((link) => resolveLinks(link, links) ?? []);
  return paths.filter((path) => links.has(path) || isWanted(path) || linked.some((target) => isBelow(target, path)));
}

async function contentsOf(snapshot: Snapshot, paths: readonly string[]): Promise<Map<string, FileContent>> {
  const contents = new Map<string, FileContent>();
  for (const [path, bytes] of await snapshot.bytes(paths)) {
    const { kind, isExecutable: executable } = snapshot.entries.get(path) ?? {};
    if (kind === "link") contents.set(path, { symlink: bytes.toString() });
    else contents.set(path, { base64: bytes.toString("base64"), executable });
  }
  return contents;
}

async function filesOf(config: Config, questions: readonly Question[], runsHooks: boolean): Promise<Session["files"]> {
  const { snapshot, setup, settings } = config;
  const managed = settings.filter(({ layer }) => layer === "managed");
  const needed = [...configurationPaths(config), ...managed.map(({ document }) => document.file)];
  // Write and Edit refuse a file that exists before they ask for permission.
  const written = questions.flatMap(({ tool, input }) => (TOOLS.get(tool)?.power === "writes" ? input.file_path : []));
  const others = runsHooks ? [...snapshot.entries.keys()].filter((path) => !written.includes(path)) : [];
  const contents = await contentsOf(snapshot, [...new Set([...needed, ...others])]);

  const files: Session["files"] = {};
  for (const [path, content] of contents) {
    // A plugin, a managed file or a folder to install is judged in an empty project.
    if (!setup || !path.startsWith(".claude/") || setup.plugin?.startsWith(".claude/")) files[`./${path}`] = content;
    const { from, to } = setup?.installs ?? {};
    if (from && to && isBelow(from, path)) files[posix.join(to, posix.relative(from, path))] = content;
  }
  for (const [index, { document, isFromPolicy }] of managed.entries()) {
    const content = isFromPolicy ? JSON.stringify(document.data) : contents.get(document.file);
    files[`${JAIL.managed}/managed-settings.d/${String(index).padStart(5, "0")}.json`] = content ?? "";
  }
  // Claude Code passes over an additional directory that does not exist.
  for (const { directory, cwd = "" } of questions) {
    if (directory) files[posix.join(/^[/~]/.test(directory) ? "" : cwd, directory, ".keep")] = "";
  }
  return files;
}

/** A workflow step or SDK call cannot run here. The main thread stands in for it, with the options that we read. */
function launched(launch: Launch, mode: string): Pick<Session, "args" | "settings"> {
  const sources = [...launch.userSettings, ...launch.permissions];
  const flags = (name: string, values: readonly RuleText[]): string[] =>
    values.map(({ value }) => `--${name}=${value}`);
  const permissions = {
    ask: sources.flatMap(({ ask }) => ask.map(({ value }) => value)),
    blockReadsOutsideWorkingDirectories: sources.find(({ readFence }) => readFence) && true,
    blockWritesOutsideWorkingDirectories: sources.find(({ writeFence }) => writeFence) && true,
  };
  const args = [
    `--permission-mode=${mode}`,
    `--setting-sources=${launch.settingSources.join()}`,
    ...(launch.tools ? [`--tools=${launch.tools.map(({ value }) => value).join()}`] : []),
    ...sources.flatMap(({ allow, deny, directories }) => [
      ...flags("allowedTools", allow),
      ...flags("disallowedTools", deny),
      ...flags("add-dir", directories),
    ]),
  ];
  return { args, settings: { permissions } };
}

/** `questions` share a principal, folder, mode and setup. `configs` are their side's, with the repository's own first. */
export async function sessionFor(
  questions: readonly [Question, ...Question[]],
  configs: Configs,
  runsHooks: boolean,
): Promise<Session> {
  const [{ as, cwd, mode, plugin, managed, installs }] = questions;
  const setup = { plugin, managed, installs };
  const found = configs.find((each) => hasSetup(each, setup));
  // The other side may have no such place. The project is then empty, but for what the administrator deploys.
  const [own] = configs;
  const deployed = own.settings.filter(({ isFromPolicy }) => isFromPolicy);
  const config = found ?? { ...own, setup, settings: deployed, plugins: [] };
  const launch = config.launches.find(({ principal }) => principal === as);
  const model = new Model(config);
  const start = launch && launched(launch, model.permissionsOf(as)?.mode ?? "default");
  const command = launch && certainSkillOf(launch, model) && launch.promptCommands?.[0];
  return {
    files: await filesOf(config, questions, runsHooks),
    principal: command ? `skill:/${command}` : launch ? "main" : as,
    isStartedByModel:
      model.session(cwd ?? "").project.skills.has(as.replace(/^skill:/, "/")) && as.startsWith("skill:"),
    calls: questions.map(({ tool, input }) => ({ tool, input })),
    cwd,
    runs: runsHooks ? "hooks" : undefined,
    settings: start?.settings,
    args: [
      ...(start?.args ?? []),
      ...(mode ? [`--permission-mode=${mode}`] : []),
      ...(found && plugin ? [`--plugin-dir=${posix.join(JAIL.project, plugin)}`] : []),
    ],
  };
}

import { hooksOn } from "../analyses/audit/guard-hooks";
import { once, remember } from "../base/collections";
import { Failure } from "../base/failure";
import { joined } from "../base/paths";
import { listed, type Prose, say } from "../base/prose";
import type { Call } from "../claude/decision";
import { Model } from "../claude/model";
import { declaredAt, membersOf, placeOf } from "../config/document";
import { loadConfig, loadConfigs } from "../config/load";
import type { Config, Fault, LoadOptions, Setup } from "../config/types";
import type { Snapshot } from "../source/snapshot";

const ignored = (file: string, { line, reason }: Fault): Prose =>
  say`Claude Code ignores ${`${file}:${line}`}: ${reason}.`;

function placeIn({ plugin, managed, installs }: Setup = {}): string | undefined {
  const path = plugin ?? managed ?? installs?.from;
  return path === undefined ? undefined : joined(path);
}

/**
 * Gives the model in which a call's principal exists: the repository's own, or that of a plugin or `treat-as` folder.
 * Where the principal may lie in something that was not read, it throws a `Failure`, and so never implies `absent`.
 */
export function modelFinder(snapshot: Snapshot, options: LoadOptions): (call: Call & Setup) => Promise<Model> {
  const own = once(async () => new Model(await loadConfig(snapshot, options)));
  const others = once(async () => (await loadConfigs(snapshot, options)).slice(1).map((config) => new Model(config)));
  const withSource = new Map<string, Promise<Model>>();
  return async ({ as = "main", cwd = "", ...setup }) => {
    const place = placeIn(setup);
    if (place !== undefined) {
      const named = (await others()).find(({ config }) => placeIn(config.setup) === place);
      if (named) return named;
      throw new Failure(say`There is no plugin, managed settings file or ${"treat-as"} folder at ${place || "."}.`);
    }
    const model = await own();
    if (model.permissionsOf(as, { cwd })) return model;
    // SDK code is read only where the policy or a change points to it, and this name points to it too.
    const file = /^sdk:([^#]+)/.exec(as)?.[1];
    const load = async (): Promise<Model> =>
      new Model(await loadConfig(snapshot, { ...options, isSdkFile: (path) => path === file }));
    const candidates = file ? [await remember(withSource, file, load)] : await others();
    const holder = candidates.find((candidate) => candidate.permissionsOf(as, { cwd }));
    const doubt = !holder && doubtAbout(as, model, candidates);
    if (doubt) throw new Failure(say`Cannot tell whether ${as} exists: ${doubt}.`);
    return holder ?? model;
  };
}

function doubtAbout(principal: string, { config: own }: Model, others: Model[]): Prose | undefined {
  const [kind, plugin, name] = principal.split(":");
  if (kind === "script" && own.unsearched) return say`${own.unsearched} scripts and source files were not searched`;
  const configs = [own, ...others.map(({ config }) => config)];
  const isHeld = configs.some(({ plugins }) => plugins.some((held) => held.name === plugin));
  const [enabled] = own.settings
    .flatMap(({ document }) => membersOf(declaredAt(document, "enabledPlugins")))
    .flatMap(([id, { value }]) => (value && id.startsWith(`${plugin}@`) ? id : []));
  if (name && enabled && !isHeld)
    return say`the plugin ${enabled} is enabled, and its files are not in this repository`;
  // Settings and server files define no principal.
  const unread = configs
    .flatMap(({ unreadable }) => unreadable)
    .find(({ path }) => !/(settings(\.local)?|mcp)\.json$/.test(path));
  return unread && say`${unread.path} could not be read, because ${unread.reason}`;
}

/** What else a person should know about one decision. */
export function explanationNotes(model: Model, call: Call): Prose[] {
  const { as = "main", cwd = "" } = call;
  const { launches, skipped, unreadable } = model.config;
  const { settings, agents, skills } = model.session(cwd).project;
  const skill = as.startsWith("skill:") ? skills.get(as.slice("skill:".length)) : undefined;
  const consulted = [...settings, skill ?? []].flat();
  const notes = [
    ...setupNotes(model.config),
    ...consulted.flatMap(({ document, fault }) => (fault ? [ignored(document.file, fault)] : [])),
    ...unreadable.map(({ path, reason }) => say`${path} could not be read, and may change this: ${reason}.`),
  ];
  const permissions = model.permissionsOf(as, call);
  if (permissions) {
    const own = (skill ?? agents.get(as.replace(/^agent:/, "")))?.hooks ?? [];
    const hooks = hooksOn(call, { who: { as, cwd }, permissions, hooks: own }, model.config).map(({ handler }) =>
      placeOf(handler),
    );
    return [
      ...notes,
      ...hooks.map(
        ({ file, line }) => say`The hook at ${`${file}:${line}`} sees this call, and may block or approve it.`,
      ),
    ];
  }
  const known = [
    ...[...agents.keys()].map((name) => `agent:${name}`),
    ...[...skills.keys()].map((name) => `skill:${name}`),
    ...launches.map(({ principal }) => principal),
  ];
  const absence = say`Claude Code does not load ${as} from this repository. It has ${listed(["main", ...known], 20)}.`;
  const nested = [...model.config.agents, ...model.config.skills]
    .filter(({ name, folder }) => folder !== "" && as.endsWith(`:${name}`))
    .map(({ path, folder }) => say`${path} loads in a session that starts in ${folder}: try ${`--cwd ${folder}`}.`);
  return [...notes, absence, ...nested, ...skipped.map(({ file, fault }) => ignored(file, fault))];
}

function setupNotes({ setup }: Config): Prose[] {
  if (setup?.plugin) return [say`This holds in an empty project with the plugin in ${setup.plugin} enabled.`];
  return setup?.installs ? [say`This holds once ${setup.installs.from} is installed as ${setup.installs.to}.`] : [];
}

// Where settings, agents, commands and skills lie, below `.claude/` and below a plugin's root alike.
import { posix } from "node:path";
import { inFolder } from "../base/paths";
import { decoded } from "../base/text";
import { isReservedSkillFolder } from "../facts/definitions";
import { readAgent, readSkill } from "./definitions";
import { droppedRepeats } from "./json";
import type { Reader } from "./reader";
import { droppedServers, readServerFile } from "./servers";
import { readSettings } from "./settings";
import type { Found, Wanted } from "./tree";
import type { Agent, Layer, Server, Settings, Skill } from "./types";

/** Whose definitions they are. */
export interface Owner {
  folder: string;
  plugin?: string;
}

const MARKDOWN: Wanted = { file: /\.md$/ };
const SKILLS: Wanted = { file: /^[^/]+\/SKILL\.md$/, folder: /^[^/]+$/ };

const isSkillFile = ({ path }: Found): boolean => /(^|\/)skill\.md$/i.test(path);

/** `g:c` for `g/c.md` below `root`. A `SKILL.md` is named after its folder. */
function nameOf(root: string, found: Found, { plugin }: Owner, byFolder = false): string {
  const stem = byFolder ? posix.dirname(found.path) : found.path.replace(/\.md$/, "");
  const name = stem.length > root.length ? stem.slice(root ? root.length + 1 : 0) : posix.basename(stem);
  return `${plugin ? `${plugin}:` : ""}${name.replaceAll("/", ":")}`;
}

const placedAs = <K>(
  { path, file, id }: Found,
  { folder, plugin }: Owner,
  name: string,
  kind: K,
): Found & Owner & { name: string; kind: K } => ({ path, file, id, folder, plugin, name, kind });

export const agentsIn = (reader: Reader, root: string, owner: Owner): Agent[] =>
  reader.tree.find(root, MARKDOWN).flatMap((found) => {
    const placed = placedAs(found, owner, nameOf(root, found, owner), "agent");
    return reader.parse<typeof placed, Agent>("agent", placed, readAgent);
  });

/** A folder that holds a `SKILL.md` is one command, and its other files are none. */
export function commandsIn(reader: Reader, root: string, owner: Owner): Skill[] {
  const files = reader.tree.find(root, MARKDOWN);
  const skillFolders = new Set(files.filter(isSkillFile).map(({ path }) => posix.dirname(path)));
  return files
    .filter((found) => isSkillFile(found) || !skillFolders.has(posix.dirname(found.path)))
    .flatMap((found) => skillAt(reader, "command", found, owner, nameOf(root, found, owner, isSkillFile(found))));
}

export const skillsIn = (reader: Reader, root: string, owner: Owner, files = reader.tree.find(root, SKILLS)): Skill[] =>
  files.filter(isSkillFile).flatMap((found) => {
    const name = nameOf(root, found, owner, true);
    return isReservedSkillFolder(name) ? [] : skillAt(reader, "skill", found, owner, name);
  });

export function skillAt(reader: Reader, kind: Skill["kind"], found: Found, owner: Owner, name: string): Skill[] {
  const placed = placedAs(found, owner, name, kind);
  return reader.parse<typeof placed, Skill>(kind, placed, readSkill);
}

export function addSettings(reader: Reader, files: readonly Found[], folder: string, layer: Layer): void {
  for (const file of files) {
    const source = { ...file, folder, layer };
    reader.found.settings.push(...reader.parse<typeof source, Settings>("settings", source, readSettings, decoded));
  }
}

export function addServerFile(reader: Reader, path: string, folder: string, rest?: Partial<Server>): void {
  for (const document of reader.json(path)) {
    for (const server of readServerFile(folder, document)) reader.found.servers.push({ ...server, ...rest });
    for (const dropped of [...droppedServers(document), ...droppedRepeats(document)])
      reader.found.dropped.push(dropped);
  }
}

/** The folder at `path`, as the `.claude` of `folder`. */
export function addClaudeFolder(reader: Reader, path: string, folder: string, layers: readonly Layer[]): void {
  const at = (name: string): string => inFolder(path, name);
  for (const layer of layers) {
    addSettings(
      reader,
      reader.tree.find(at(layer === "local" ? "settings.local.json" : "settings.json")),
      folder,
      layer,
    );
  }
  reader.found.agents.push(...agentsIn(reader, at("agents"), { folder }));
  reader.found.skills.push(...skillsIn(reader, at("skills"), { folder }));
  reader.found.skills.push(...commandsIn(reader, at("commands"), { folder }));
}

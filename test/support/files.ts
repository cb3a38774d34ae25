// Shorthands for the files of a repository: path to text or a Buffer, or to { symlink }, { submodule } or { executable }.
import { createHash } from "node:crypto";
import { Model } from "../../src/claude/model";
import { loadConfig } from "../../src/config/load";
import { Snapshot } from "../../src/source/snapshot";

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const settings = (permissions, rest = {}) => ({ ".claude/settings.json": json({ permissions, ...rest }) });

const markdown = (name, lines, body) => `---\nname: ${name}\ndescription: Helps as ${name}\n${lines}\n---\n${body}\n`;
export const agent = (name, lines = "", body = `You are ${name}.`) => ({
  [`.claude/agents/${name}.md`]: markdown(name, lines, body),
});
export const skill = (name, lines = "", body = `Do ${name}.`) => ({
  [`.claude/skills/${name}/SKILL.md`]: markdown(name, lines, body),
});

/** A snapshot that lives in memory. Its ids are git's, since findings' ids hold them. */
export function snapshotOf(files) {
  const blobs = new Map();
  const entries = new Map();
  for (const [path, content] of Object.entries(files)) {
    const text = content.symlink ?? content.submodule ?? content.executable ?? content;
    const id = createHash("sha1")
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest("hex");
    blobs.set(id, Buffer.from(text));
    entries.set(path, {
      id,
      kind: content.symlink ? "link" : content.submodule ? "submodule" : "file",
      isExecutable: content.executable !== undefined,
    });
  }
  return new Snapshot("memory", entries, { read: async (ids) => new Map(ids.map((id) => [id, blobs.get(id)])) });
}

export const configOf = (files, options?) => loadConfig(snapshotOf(files), options);
export const modelOf = async (files) => new Model(await configOf(files));

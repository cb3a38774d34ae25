// Sorts the lines of a justfile, and of the files that it imports, into variables and recipes.
import { LIMITS } from "../../base/limits";
import { parentOf } from "../../base/paths";
import { CURRENT, inRepository, joinedTo, unknown } from "../values";
import { type Include, type IncludedFiles, logicalLines, type Piece, setting, type Task } from "./tasks";

const RECIPE = /^@?([\w-]+)(?![\w-])((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/;

/** The attributes that decide whether a recipe runs, and how. */
const ATTRIBUTE =
  /(?<=[[,] ?)(linux|macos|unix|windows|openbsd|default|confirm|no-cd|working-directory|script|env)\b(\([^)]*\)|: *\S+)?/g;

export interface Recipe {
  name: string;
  line: number;
  /** The two halves of its first line, as written. */
  parameters: string;
  needs: string;
  attributes: Piece[];
  lines: Piece[];
}

/** What one file holds. */
export interface Part {
  origin?: Task["origin"];
  recipes: Recipe[];
  aliases: { name: string; line: number; target: string }[];
  /** Its settings, and the commands that run as it is read. */
  immediate: Piece[];
  /** Its variables, with a value only for those that are one string. */
  strings: Map<string, string>;
}

export class JustLines {
  readonly parts: Part[] = [];
  /** A setting is listed as `set NAME`. */
  readonly definitions = new Map<string, string>();
  readonly exported = new Set<string>();
  readonly modules: Include[] = [];
  readonly imports = new Set<string>();
  private readonly seen = new Set<string>();

  constructor(private readonly included: IncludedFiles) {}

  read(text: string, origin?: Task["origin"], depth = 0): void {
    const strings = new Map([
      ["justfile_directory()", CURRENT],
      ["just_executable()", "just"],
    ]);
    const part: Part = { origin, recipes: [], aliases: [], immediate: [], strings };
    this.parts.push(part);
    const beside = (path: string): string => (origin ? joinedTo(inRepository(parentOf(origin.path)), path) : path);
    let attributes: Piece[] = [];
    let current: Recipe | undefined;
    let defining: string | undefined;
    for (const { line, text: whole } of logicalLines(text)) {
      if (/^([\s})]|$)/.test(whole)) {
        current?.lines.push({ line, text: whole });
        if (defining) this.definitions.set(defining, `${this.definitions.get(defining)}\n${whole}`);
        continue;
      }
      current = undefined;
      if (whole.startsWith("[")) attributes.push(...(whole.match(ATTRIBUTE) ?? []).map((it) => setting(line, it)));
      if (/^(set|export) /.test(whole)) part.immediate.push(setting(line, whole));
      const [, kind, name = "", value = ""] = /^(?:(alias|export|set) +)?([\w-]+) *:= *(.*)/.exec(whole) ?? [];
      const [, module, path] = /^(?:import\??|mod\?? +([\w-]+))(?: +["']([^"']+)["'])? *(#.*)?$/.exec(whole) ?? [];
      const [, recipe, parameters = "", needs = ""] = RECIPE.exec(whole) ?? [];
      defining = kind === "set" ? `set ${name}` : kind === "alias" ? undefined : name;
      if (defining) this.definitions.set(defining, value);
      if (kind === "export") this.exported.add(name);
      if (/^set export\b(?!.*false)/.test(whole)) this.definitions.set("set export", "true");
      if (kind === "alias") part.aliases.push({ name, line, target: value.trim() });
      else if (name && kind !== "set") {
        for (const [, command = ""] of value.matchAll(/`([^`]+)`/g)) part.immediate.push({ line, text: command });
        strings.set(name, /^(["'])([^"']*)\1 *(#.*)?$/.exec(value)?.[2] ?? unknown(value));
      } else if (module) {
        const inFolder = ["mod.just", "justfile", "Justfile", ".justfile"].map((it) => `${path ?? module}/${it}`);
        const paths = [path ?? `${module}.just`, ...inFolder].map(beside);
        this.modules.push({ paths, prefix: `${module}::`, line: origin?.line ?? line });
      } else if (path) this.import(beside(path), origin?.line ?? line, depth);
      else if (recipe) {
        current = { name: recipe, line, parameters, needs, attributes, lines: [] };
        part.recipes.push(current);
        attributes = [];
      }
    }
  }

  /** `line` is the one of the first justfile that leads here. */
  private import(wanted: string, line: number, depth: number): void {
    this.imports.add(wanted);
    for (const { path, text } of this.included.get(wanted) ?? []) {
      if (depth > LIMITS.nesting) throw new RangeError();
      if (this.seen.has(path)) continue;
      this.seen.add(path);
      this.read(text, { path, line }, depth + 1);
    }
  }
}

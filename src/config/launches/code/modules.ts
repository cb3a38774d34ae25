// JavaScript and Python files, and the definitions that they import from each other.
import { remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { withoutBom } from "../../../base/text";
import { importOf } from "../../../reach/code/imports";
import { scopesOf } from "../../../reach/syntax/parse";
import type { Scopes } from "../../../reach/syntax/scopes";
import { chainOf, keyOf, lastName, literalIn, type Syntax } from "../../../reach/syntax/syntax";
import { inRepository, ROOT } from "../../../reach/values";
import type { Lookups } from "../lookups";

export interface Module {
  file: string;
  isPython: boolean;
  scopes: Scopes;
}

/** A node of another file. */
interface Definition {
  module: Module;
  node: Syntax;
}

export async function parseModule(file: string, saved: string, isPython = file.endsWith(".py")): Promise<Module> {
  const text = file.endsWith(".json") ? `module.exports = ${withoutBom(saved)}` : withoutBom(saved);
  return { file, isPython, scopes: await scopesOf(isPython ? "python" : "javascript", file, text) };
}

/** The module that a node imports or requires, as written. */
function specifierOf(node: Syntax | undefined): string | undefined {
  const [first, second] = node?.children ?? [];
  const isCall = node?.kind === "call" && (lastName(first) === "require" || first?.value === "Import");
  const source = node?.kind === "import" || node?.value === "ImportExpression" ? first : isCall ? second : undefined;
  return literalIn(source);
}

/** Follows imports within one snapshot. A file is fetched only once a value turns out to come from it. */
export class Imports {
  private readonly modules = new Map<string, Module>();
  private readonly files = new Map<string, string>();
  private readonly missing = new Set<string>();
  private mayLoadMore = true;
  /** For this round. The next may have loaded more files. */
  private readonly definitions = new Map<Syntax, Definition | null>();

  constructor(private readonly lookups: Lookups) {}

  /** Whether this round has met a file that is not loaded yet, so that another round follows. */
  isIncomplete = (): boolean => this.missing.size > 0 && this.mayLoadMore;

  /** Runs `read` again while it meets files that are not loaded yet, up to the limits. */
  async following<T>(read: () => T): Promise<T> {
    for (let round = 0; ; round++) {
      this.definitions.clear();
      this.mayLoadMore = round < LIMITS.importDepth && this.modules.size < LIMITS.importedFiles;
      const result = read();
      const wanted = [...this.missing].slice(0, Math.max(0, LIMITS.importedFiles - this.modules.size));
      this.missing.clear();
      if (wanted.length === 0 || !this.mayLoadMore) return result;
      const texts = await this.lookups.read(wanted);
      for (const file of wanted) this.modules.set(file, await this.parsed(file, texts.get(file)));
    }
  }

  /** A file that cannot be parsed exports its id, so that a change to it still shows. */
  private async parsed(file: string, text = "("): Promise<Module> {
    return parseModule(file, text).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      return parseModule("unreadable.js", `module.exports = unreadable("${this.lookups.idOf(file)}")`);
    });
  }

  fileOf(from: Pick<Module, "file" | "isPython">, specifier: string): string | undefined {
    return remember(this.files, `${from.file}\0${specifier}`, () => this.find(from, specifier) ?? "") || undefined;
  }

  private find(from: Pick<Module, "file" | "isPython">, specifier: string): string | undefined {
    const context = { self: inRepository(from.file), folders: [ROOT], args: [], variables: {} };
    const load = importOf(from.isPython ? "python" : "javascript", specifier, context).at(-1);
    return load && "paths" in load ? this.lookups.find(load.paths, context)[0] : undefined;
  }

  private moduleOf(from: Module, specifier: string): Module | undefined {
    const file = this.fileOf(from, specifier);
    if (file === undefined || !/\.([cm]?[jt]sx?|py|json)$/.test(file)) return undefined;
    if (!this.modules.has(file)) this.missing.add(file);
    return this.modules.get(file);
  }

  /** Where another file defines what a name, or a member of an imported module, stands for. */
  definitionOf(from: Module, node: Syntax): Definition | undefined {
    if (node.kind !== "name" && node.kind !== "member") return undefined;
    return remember(this.definitions, node, () => this.findDefinition(from, node) ?? null) ?? undefined;
  }

  private findDefinition(from: Module, node: Syntax): Definition | undefined {
    const { root, keys } = chainOf(node);
    const [binding, another] = root.kind === "name" && keys.length < 3 ? from.scopes.variableOf(root).bindings : [];
    // Python's `from x import *` binds no name that can be seen here.
    if (!binding && from.isPython && node.kind === "name" && /^[A-Z_]+$/.test(String(node.value)))
      return this.exportOf(from, String(node.value));
    const [target, source] = binding?.children ?? [];
    const specifier = another ? undefined : specifierOf(source);
    if (specifier === undefined) return undefined;
    const picked = target?.children.find((entry) => entry.children[1]?.value === root.value);
    const imported = source?.kind === "import" ? String(source.value) : ((picked && keyOf(picked)) ?? "*");
    const isWhole = imported === "*" || (from.isPython && imported === specifier);
    if (keys.length === 0) return this.exportOf(this.moduleOf(from, specifier), isWhole ? "default" : imported);
    // In Python, `from package import name` may import a module.
    const inner = isWhole ? specifier : from.isPython ? `${specifier.replace(/(?<!\.)$/, ".")}${imported}` : undefined;
    const isMember =
      inner !== undefined && keys.length === (isWhole && from.isPython ? specifier.split(".").length : 1);
    return isMember ? this.exportOf(this.moduleOf(from, inner), keyOf(node) ?? "") : undefined;
  }

  private exportOf(module: Module | undefined, name: string, seen = new Set<Module>()): Definition | undefined {
    if (!module || seen.has(module)) return undefined;
    const { scopes } = module;
    const variable: Syntax = { kind: "name", value: name, children: [], line: 1 };
    const [binding] = scopes.variableOf(variable).bindings;
    if (binding) return { module, node: { ...variable, line: binding.line } };

    for (const each of scopes.nodes) {
      const { kind, value, children } = each;
      const [first, second] = children;
      const isAssigned = kind === "assign" && /^(module|exports)$/.test(String(first && chainOf(first).root.value));
      const isAll = value === "ExportDefaultDeclaration" || (isAssigned && lastName(first) === "exports");
      const all = isAll ? children.at(-1) : undefined;
      const node =
        all?.kind === "record" && name !== "default" ? all.children.find((it) => keyOf(it) === name)?.children[1] : all;
      if (node) return { module, node };
      if (isAssigned && second && lastName(first) === name) return { module, node: second };
      const listed = children.find((it) => it.value === "ExportSpecifier" && it.children.at(-1)?.value === name);
      if (listed?.children[0]) return { module, node: listed.children[0] };
      // An import that binds no name hands on what the other file exports.
      const isHandedOn = kind === "import" && scopes.parents.get(each)?.kind !== "declare";
      const found = isHandedOn && this.exportOf(this.moduleOf(module, String(first?.value)), name, seen.add(module));
      if (found) return found;
    }
    return undefined;
  }
}

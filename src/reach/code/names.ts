// What the names in JavaScript or Python stand for, in one file or in all that a command loads.
import { remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import type { Scopes } from "../syntax/scopes";
import { isAwait, keyOf, type Syntax } from "../syntax/syntax";
import { REPLACES_PROCESS, RUNS_LINE } from "./libraries";
import type { Module } from "./modules";
import { Sources } from "./sources";
import { Structures } from "./structures";

export class Names {
  readonly sources: Sources = new Sources(this);
  readonly structures: Structures = new Structures(this);
  private readonly origins = new Map<Syntax, string>();
  private readonly wildcards = new Map<Scopes, unknown[]>();
  private steps = 0;
  private readonly recent: [Module, ...Module[]];

  constructor(
    readonly modules: readonly [Module, ...Module[]],
    /** The text of an expression, where it is known. */
    private readonly textOf: (node: Syntax | undefined) => string | undefined,
  ) {
    this.recent = [...modules];
  }

  /** The scopes of the first file. */
  get scopes(): Scopes {
    return this.modules[0].scopes;
  }

  /** A node that no file holds counts to the file that was asked for last. */
  moduleOf(node: Syntax): Module {
    const { recent } = this;
    const at = recent.length > 1 ? recent.findIndex(({ scopes }) => scopes.parents.has(node)) : 0;
    if (at > 0) recent.unshift(...recent.splice(at, 1));
    this.count(Math.max(at, 0) / 64);
    return recent[0];
  }

  /** The value of a name that is given one exactly once, or else the node itself. */
  meaningOf(node: Syntax): Syntax {
    return this.moduleOf(node).scopes.definitionOf(node) ?? node;
  }

  count(steps: number): void {
    this.steps += steps;
    if (this.steps > (this.modules.length > 1 ? LIMITS.walkSteps : LIMITS.readingSteps)) throw new RangeError();
  }

  /** Such as `child_process.execSync`, however it was imported. "" for what is neither imported nor global. */
  originOf(node: Syntax | undefined): string {
    if (!node) return "";
    const known = this.origins.get(node);
    if (known !== undefined) return known;
    this.origins.set(node, "");
    const origin = this.findOrigin(node).replace(/^(node:|(globalThis|global)\.(?!\?))|\/promises$|\.default$/g, "");
    this.origins.set(node, origin);
    return origin;
  }

  /** A global, or what `from os import *` brings. */
  private unbound(name: Syntax): string {
    const { scopes } = this.moduleOf(name);
    const modules = remember(this.wildcards, scopes, () =>
      scopes
        .ofKind("import")
        .filter(({ value }) => value === "*")
        .map(({ children }) => children[0]?.value)
        .filter((module) => module === "os" || module === "subprocess"),
    );
    return (
      modules
        .map((module) => `${module}.${name.value}`)
        .find((origin) => RUNS_LINE.test(origin) || REPLACES_PROCESS.test(origin)) ?? String(name.value)
    );
  }

  private findOrigin(node: Syntax): string {
    const [first, second, third] = node.children;
    if (isAwait(node)) return this.originOf(first);
    switch (node.kind) {
      case "name":
        if (this.sources.bindingsOf(node).length === 0) return this.unbound(node);
        return (
          this.sources
            .of(node)
            .map((source) => this.originOf(source))
            .find(Boolean) ?? ""
        );
      case "import": {
        const module = String(first?.value).replace(/^node:|\/promises$/g, "");
        if (node.value !== module) return node.value === "*" ? module : `${module}.${node.value}`;
        // `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
        const bound = String(this.moduleOf(node).scopes.parents.get(node)?.children[0]?.value);
        return module.startsWith(`${bound}.`) ? bound : module;
      }
      case "member": {
        const object = this.originOf(first);
        return object && `${object}.${keyOf(node) ?? this.textOf(second) ?? "?"}`;
      }
      case "call": {
        const callee = this.originOf(first);
        if (/^(require|import|__import__|importlib\.import_module)$/.test(callee)) return this.textOf(second) ?? "";
        if (callee === "getattr") return `${this.originOf(second)}.${this.textOf(third) ?? "?"}`;
        return callee === "util.promisify" ? this.originOf(second) : callee === "module.createRequire" ? "require" : "";
      }
      case "other":
        return node.value === "Import" ? "import" : node.value === "MetaProperty" ? "import.meta" : "";
      default:
        return "";
    }
  }
}

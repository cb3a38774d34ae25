// What the names in JavaScript or Python stand for.
import { once } from "../../base/collections";
import type { Scopes } from "../syntax/scopes";
import { isAssignment, keyOf, lastName, type Syntax } from "../syntax/syntax";
import { REPLACES_PROCESS, RUNS_LINE } from "./libraries";

const literal = (value: string, line: number): Syntax => ({ kind: "literal", value, children: [], line });
const member = (object: Syntax, key: string): Syntax => ({
  kind: "member",
  children: [object, literal(key, object.line)],
  line: object.line,
});

export const isAwait = ({ kind, value }: Syntax): boolean =>
  kind === "other" && /^(AwaitExpression|await|as$)/.test(String(value));

/** The `value` of a node that stands for each item of its child. */
export const EACH_ITEM = "item";

/** The key of what a pattern such as `[a, ...b]` takes from a value. */
export const ANY_PART = "…";

export class Names {
  private readonly origins = new Map<Syntax, string>();
  private readonly sources = new Map<unknown, Syntax[]>();

  constructor(
    readonly scopes: Scopes,
    /** The text of an expression, where it is known. */
    private readonly textOf: (node: Syntax | undefined) => string | undefined,
    /** Code that cannot run, and so calls nothing. */
    private readonly unused: ReadonlySet<Syntax>,
  ) {}

  /** What a name may have been given: by an assignment, a loop, a pattern or a caller. */
  sourcesOf(name: Syntax): Syntax[] {
    const variable = this.scopes.variableOf(name);
    const sources = this.sources.get(variable) ?? variable.bindings.flatMap((binding) => this.givenBy(binding, name));
    this.sources.set(variable, sources);
    return sources;
  }

  private givenBy(binding: Syntax, name: Syntax): Syntax[] {
    const [target, value] = binding.children;
    if (!isAssignment(binding)) {
      const given = this.scopes
        .argumentsFor(binding)
        .filter((it) => !this.unused.has(it))
        .map((it) => (it.kind === "entry" ? (it.children[1] ?? it) : it));
      if (binding.kind === "spread") return [{ ...binding, kind: "list", children: given }];
      return [...given, ...(binding.kind === "default" && value ? [value] : [])];
    }
    if (!target || !value || binding.value === "+=") return [];
    if (value.kind === "other" && /^(for|ForOfStatement)$/.test(String(value.value)))
      return [{ ...value, value: EACH_ITEM }];
    if (target.kind === "name") return [value];
    const entry = target.children.find((it) => it.kind === "entry" && lastName(it.children[1]) === name.value);
    const position = target.kind === "list" ? target.children.findIndex((it) => it.value === name.value) : -1;
    return [member(value, (entry && keyOf(entry)) ?? (position < 0 ? ANY_PART : String(position)))];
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
  private unbound(name: string): string {
    return (
      this.wildcards()
        .map((module) => `${module}.${name}`)
        .find((origin) => RUNS_LINE.test(origin) || REPLACES_PROCESS.test(origin)) ?? name
    );
  }

  private readonly wildcards = once(() =>
    this.scopes
      .ofKind("import")
      .filter(({ value }) => value === "*")
      .map(({ children }) => children[0]?.value)
      .filter((module) => module === "os" || module === "subprocess"),
  );

  private findOrigin(node: Syntax): string {
    const [first, second, third] = node.children;
    if (isAwait(node)) return this.originOf(first);
    switch (node.kind) {
      case "name":
        if (this.scopes.variableOf(node).bindings.length === 0) return this.unbound(String(node.value));
        return (
          this.sourcesOf(node)
            .map((source) => this.originOf(source))
            .find(Boolean) ?? ""
        );
      case "import": {
        const module = String(first?.value).replace(/^node:|\/promises$/g, "");
        if (node.value !== module) return node.value === "*" ? module : `${module}.${node.value}`;
        // `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
        const bound = String(this.scopes.parents.get(node)?.children[0]?.value);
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

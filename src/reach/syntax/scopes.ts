import { groupBy, remember } from "../../base/collections";
import { chainOf, descendants, keyOf, lastName, literalIn, objectOf, type Syntax, targetsOf } from "./syntax";

/** A change to what a variable holds, such as `x.push(y)`. */
interface Mutation {
  node: Syntax;
  /** The one key of a record that it changes, if that is known. */
  key: string | undefined;
}

export interface Variable {
  /** Each declaration, assignment or parameter that gives it a value. */
  bindings: Syntax[];
  mutations: Mutation[];
  /** Other variables that hold the same object, or its member `key`. */
  aliases: { variable: Variable; key: string | undefined }[];
}

const MUTATING_METHODS: ReadonlySet<string> = new Set(
  "push pop shift unshift splice fill add delete clear append extend insert remove discard update setdefault".split(
    " ",
  ),
);

/** Functions that change their first argument. */
const MUTATING_CALLS: ReadonlySet<string> = new Set(["assign", "defineProperty", "setattr", "delattr"]);

const SCOPES = new Set(["block", "function", "class"]);
const isField = ({ value }: Syntax): boolean => String(value).startsWith("this.");

/** Which variable each name in a file means, and all that writes to it. */
export class Scopes {
  readonly nodes: Syntax[];
  readonly parents = new Map<Syntax, Syntax>();
  private readonly variables = new Map<Syntax, Map<unknown, Variable>>();
  private readonly resolved = new Map<Syntax, Variable>();
  private readonly byKind: Map<string, Syntax[]>;
  private readonly calls: Map<string, Syntax[]>;

  constructor(readonly root: Syntax) {
    this.nodes = descendants(root);
    for (const node of this.nodes) for (const child of node.children) this.parents.set(child, node);
    this.byKind = groupBy(this.nodes, ({ kind }) => kind);
    const [calls, declarations, assignments] = [this.ofKind("call"), this.ofKind("declare"), this.ofKind("assign")];
    this.calls = groupBy(calls, ({ children }) => lastName(children[0]));
    for (const node of declarations) this.declare(node.children[0], node);
    for (const node of this.ofKind("function")) for (const it of node.children[0]?.children ?? []) this.declare(it, it);
    for (const node of assignments) this.assign(node);
    for (const node of calls) this.call(node);
    for (const node of [...declarations, ...assignments]) this.alias(node.children[0], node.children[1]);
  }

  ofKind(kind: Syntax["kind"]): Syntax[] {
    return this.byKind.get(kind) ?? [];
  }

  ancestorsOf(node: Syntax): Syntax[] {
    const ancestors: Syntax[] = [];
    for (let parent = this.parents.get(node); parent; parent = this.parents.get(parent)) ancestors.push(parent);
    return ancestors;
  }

  /** The name of the function around a node, or else of the variable that holds it. */
  ownerOf(node: Syntax): string {
    const names = this.ancestorsOf(node).filter(({ kind }) => kind === "declare");
    return lastName((names.find(({ children }) => children[1]?.kind === "function") ?? names[0])?.children[0]);
  }

  variableOf(name: Syntax): Variable {
    return remember(this.resolved, name, () => this.resolve(name));
  }

  private resolve(name: Syntax): Variable {
    const own = this.scopeOf(name);
    // The body of a Python class names its fields without `self`.
    let variable = own?.kind === "class" ? this.variables.get(own)?.get(`this.${name.value}`) : undefined;
    if (isField(name)) return variable ?? this.variableIn(own, name);
    for (let scope = own; scope && !variable; scope = this.parents.get(scope))
      variable = SCOPES.has(scope.kind) ? this.variables.get(scope)?.get(name.value) : undefined;
    return variable ?? this.variableIn(this.root, name);
  }

  /** The value of a name that is given one exactly once. */
  definitionOf(name: Syntax | undefined): Syntax | undefined {
    const [binding, another] = name?.kind === "name" ? this.variableOf(name).bindings : [];
    const isPlain = binding?.kind === "declare" || (binding?.kind === "assign" && binding.value === "=");
    return isPlain && !another && binding.children[0]?.kind === "name" ? binding.children[1] : undefined;
  }

  /** What a call calls. An import goes by the name that its module exports, and a default import by "*". */
  calledName(callee: Syntax | undefined): string {
    const definition = this.definitionOf(callee);
    return definition?.kind === "import" ? String(definition.value) : lastName(callee);
  }

  mutationsOf(variable: Variable, seen = new Set([variable])): Mutation[] {
    const throughAliases = variable.aliases.flatMap((alias) => {
      if (seen.has(alias.variable)) return [];
      return this.mutationsOf(alias.variable, seen.add(alias.variable)).map((it) => ({
        ...it,
        key: alias.key ?? it.key,
      }));
    });
    return [...variable.mutations, ...throughAliases];
  }

  /** Which change it makes, and when. The object is left out, so that its other keys do not count. */
  sourcesOf({ node }: Mutation): Syntax[] {
    const [target = node, ...values] = node.children;
    return [{ ...node, children: [] }, ...chainOf(target).keys, ...values, ...this.conditionsOf(node)];
  }

  /** The conditions around a node, and the side of each that it is on. */
  conditionsOf(node: Syntax): Syntax[] {
    return [node, ...this.ancestorsOf(node)].flatMap((inner): Syntax[] => {
      const { kind, children = [] } = this.parents.get(inner) ?? {};
      if (kind !== "branch" && kind !== "choice") return [];
      const before = children.slice(0, children.indexOf(inner));
      return before.map((part) => (part.kind === "body" ? { ...part, children: [] } : part));
    });
  }

  /** The function that a node is a parameter of. */
  callableOf(parameter: Syntax): Syntax | undefined {
    const list = this.parents.get(parameter);
    const callable = list && this.parents.get(list);
    return callable?.kind === "function" && callable.children[0] === list ? callable : undefined;
  }

  callsTo(name: Syntax["value"]): Syntax[] {
    return this.calls.get(String(name)) ?? [];
  }

  /** What `calls`, or else the file's own calls, pass for a parameter. Any other node gets none. */
  argumentsFor(parameter: Syntax, calls?: Syntax[]): Syntax[] {
    const callable = this.callableOf(parameter);
    const [list] = callable?.children ?? [];
    if (!callable || !list) return [];
    const position = list.children.indexOf(parameter);
    const name = lastName(targetsOf(parameter)[0]);
    const isFor = (argument: Syntax, index: number): boolean => {
      if (argument.kind === "spread" || (parameter.kind === "spread" && argument.kind === "entry")) return true;
      if (argument.kind === "entry") return keyOf(argument) === name;
      return parameter.kind === "spread" ? index >= position : index === position;
    };
    return (calls ?? this.callsTo(callable.value)).flatMap(({ children }) => children.slice(1).filter(isFor));
  }

  /** The innermost. A field belongs to its class. */
  private scopeOf(name: Syntax): Syntax | undefined {
    const isScope = isField(name) ? (kind: string) => kind === "class" : (kind: string) => SCOPES.has(kind);
    let scope = this.parents.get(name);
    while (scope && !isScope(scope.kind)) scope = this.parents.get(scope);
    return scope;
  }

  private variableIn(scope: Syntax | undefined, name: Syntax): Variable {
    const variables = remember(this.variables, scope ?? this.root, () => new Map<unknown, Variable>());
    return remember(variables, name.value, () => ({ bindings: [], mutations: [], aliases: [] }));
  }

  private declare(target: Syntax | undefined, binding: Syntax): void {
    for (const name of targetsOf(target)) this.variableIn(this.scopeOf(name), name).bindings.push(binding);
  }

  private assign(node: Syntax): void {
    for (const target of targetsOf(node.children[0])) {
      if (target.kind === "name") this.variableOf(target).bindings.push(node);
      else this.mutate(target, node);
    }
  }

  private call(node: Syntax): void {
    const [callee, ...args] = node.children;
    const definition = this.definitionOf(callee);
    if (MUTATING_METHODS.has(lastName(callee))) this.mutate(objectOf(callee), node);
    if (MUTATING_CALLS.has(lastName(callee))) this.mutate(args[0], node);
    // An imported function whose result is dropped is there for what it does to its arguments.
    const hasEffects = definition?.kind === "import" && this.parents.get(node)?.kind === "statement";
    const parameters = definition?.kind === "function" ? definition.children[0]?.children : undefined;
    args.forEach((argument, index) => {
      if (hasEffects) this.mutate(argument, node);
      this.alias(targetsOf(parameters?.[index])[0], argument);
    });
  }

  private mutate(object: Syntax | undefined, node: Syntax): void {
    const { root, keys } = chainOf(object ?? node);
    if (root.kind === "name") this.variableOf(root).mutations.push({ node, key: literalIn(keys[0]) });
  }

  private alias(target: Syntax | undefined, value: Syntax | undefined): void {
    const { root, keys } = chainOf(value ?? this.root);
    if (root.kind !== "name") return;
    for (const name of targetsOf(target).filter(({ kind }) => kind === "name")) {
      this.variableOf(root).aliases.push({ variable: this.variableOf(name), key: literalIn(keys[0]) });
    }
  }
}

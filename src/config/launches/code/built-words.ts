// The words that JavaScript or Python builds for a command: by lists, spreads, `push`, `+=` and templates.
import { once } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { descendants, isAssignment, lastName, objectOf, type Syntax } from "../../../reach/syntax/syntax";
import type { Word } from "../options/command-line";
import { startsWithPlaceholder } from "../placeholders";
import { type Place, toJson } from "../value";
import type { Evaluator } from "./evaluate";

export interface Built {
  words: Word[];
  startsWithList: boolean;
  /** The nodes that went into it. */
  nodes: Syntax[];
}

/** A list of words, or a string as its only word. */
interface Piece {
  words: Word[];
  isList: boolean;
}

/** Which side of each choice is taken. With "neither", nothing that depends on a condition is added. */
type Side = "first" | "second" | "neither";

const ADDS = /^(push|unshift|append|extend|insert)$/;
// Calls that give, for our purpose, their first argument, and those that give the object that they are called on.
const GIVES_ARGUMENT = /^(which|whichSync|str|String|list|quote|freeze)$/;
const GIVES_OBJECT = /^(filter|trim|strip|flat|slice|copy)$/;

export class WordBuilder {
  private readonly placeholders: (() => string)[] = [];
  private readonly open = new Set<Syntax>();
  private nodes: Syntax[] = [];
  private side: Side = "first";
  private steps = 0;

  constructor(private readonly evaluator: Evaluator) {}

  /** Placeholders are only numbered at first. This makes the real ones. */
  private readonly exactly = (text: string): string =>
    text.replace(/«unread:n(\d+)»/g, (_whole, number: string) => this.placeholders[Number(number)]?.() ?? "");

  variantsOf(args: Syntax[]): Built[] {
    return (["first", "second", "neither"] as const).map((side) => {
      this.side = side;
      this.nodes = [];
      const pieces = args.map((arg, at) => this.items(arg, at === 1 && /arg|flag/i.test(lastName(arg))));
      return { words: pieces.flatMap(({ words }) => words), startsWithList: !!pieces[0]?.isList, nodes: this.nodes };
    });
  }

  /** What cannot be read stands for one word, or for any number where a list is expected. */
  private items(node: Syntax, isList = node.kind === "spread"): Piece {
    const piece = this.read(node.kind === "spread" ? (node.children[0] ?? node) : node);
    return isList && !piece.isList
      ? { words: piece.words.map((word) => ({ ...word, isSpread: true })), isList }
      : piece;
  }

  private read(node: Syntax): Piece {
    if (++this.steps > LIMITS.evaluationSteps)
      throw new Failure(say`its commands take over ${LIMITS.evaluationSteps} steps to read`);
    if (this.open.has(node)) return this.evaluated(node);
    this.open.add(node);
    this.nodes.push(node);
    const piece = this.built(node) ?? this.evaluated(node);
    this.open.delete(node);
    this.steps += piece.words.length;
    return piece;
  }

  private built(node: Syntax): Piece | undefined {
    const { kind, children } = node;
    if (kind === "list") return { words: children.flatMap((child) => this.items(child).words), isList: true };
    if (kind === "sum" || kind === "template") return this.sum(children.map((child) => this.read(child)));
    if (kind === "name") return this.variable(node);
    if (kind === "call") return this.call(node);
    if (kind !== "choice") return undefined;
    const sides = children.slice(1).map((child) => this.read(child));
    // In `setting || "claude"`, the default is taken to be the value.
    const known = node.value ? sides.filter(({ words }) => !startsWithPlaceholder(words[0]?.text ?? "")) : sides;
    const shortest =
      node.value === "&&" ? { words: [], isList: true } : known.toSorted((a, b) => a.words.length - b.words.length)[0];
    return { first: known[0], second: known.at(-1), neither: shortest }[this.side];
  }

  private sum(pieces: Piece[]): Piece {
    const words = pieces.flatMap((piece) =>
      piece.words.map((word) => ({ ...word, isSpread: word.isSpread || !piece.isList })),
    );
    if (pieces.some(({ isList }) => isList)) return { words, isList: true };
    return this.joined(words, "");
  }

  private joined(words: Word[], separator: string): Piece {
    const text = words
      .map((word) => word.text)
      .join(separator)
      .slice(0, LIMITS.fileBytes);
    this.steps += text.length >> 6;
    const locate: Word["locate"] = (part) =>
      (words.find((word) => word.text.includes(part)) ?? words[0])?.locate(part) ?? { line: 1 };
    return { words: [{ text, locate, exactly: () => this.exactly(text) }], isList: false };
  }

  /** Its first value, and then each later change in the order of the text. */
  private variable(name: Syntax): Piece | undefined {
    const { scopes } = this.evaluator.module;
    const variable = scopes.variableOf(name);
    const [first] = variable.bindings;
    if (!first || !isAssignment(first) || first.children[0]?.kind !== "name") return undefined;
    if (first.children[1]?.kind === "import" || this.open.has(first)) return undefined;
    this.open.add(first);
    this.nodes.push(first);
    const depth = scopes.conditionsOf(first).length;
    const changes = [...variable.bindings.slice(1), ...scopes.mutationsOf(variable).map(({ node }) => node)].sort(
      (a, b) => a.line - b.line,
    );
    this.steps += changes.length;
    let piece = first.children[1] && this.read(first.children[1]);
    for (const change of changes) {
      const [target, ...values] = change.children;
      const isOptional = scopes.conditionsOf(change).length > depth;
      if ((isOptional && this.side === "neither") || !values[0]) continue;
      const method = change.kind === "call" ? lastName(target) : "";
      const operands =
        values[0].kind === "sum" && lastName(values[0].children[0]) === lastName(name)
          ? values[0].children.slice(1)
          : undefined;
      if (ADDS.test(method)) {
        const added = values
          .slice(method === "insert" ? 1 : 0)
          .flatMap((it) => this.items(it, method === "extend" || undefined).words);
        piece = { words: [...(piece?.words ?? []), ...added], isList: true };
      } else if (piece && (change.value === "+=" || operands))
        piece = this.sum([piece, ...(operands ?? values).map((it) => this.read(it))]);
      else if (change.kind !== "call" && target?.kind === "name" && (!piece || !isOptional || this.side === "second"))
        piece = this.read(values[0]);
    }
    this.open.delete(first);
    return piece;
  }

  private call({ children: [callee, ...args] }: Syntax): Piece | undefined {
    const name = lastName(callee);
    const object = objectOf(callee);
    const [result] = callee ? this.evaluator.returnsOf(callee).slice(-1) : [];
    if (result) return this.read(result);
    if (name === "concat" && object) return this.sum([object, ...args].map((it) => this.read(it)));
    if (name === "split" && args[0] && lastName(object) === "shlex") return this.read(args[0]);
    if (/^(get|getenv)$/.test(name) && args[1]?.kind === "literal") return this.read(args[1]);
    if (name === "join" && object) {
      const [list, separator] = object.kind === "literal" ? [args[0], object] : [object, args[0]];
      const piece = list && this.read(list);
      return piece?.isList ? this.joined(piece.words, String(separator?.value ?? ",")) : undefined;
    }
    const subject = GIVES_OBJECT.test(name) ? object : GIVES_ARGUMENT.test(name) ? args[0] : undefined;
    return subject && this.read(subject);
  }

  private evaluated(node: Syntax): Piece {
    const { scopes, file } = this.evaluator.module;
    const value = this.evaluator.evaluate(node);
    const isList = Array.isArray(value.data);
    const words = (Array.isArray(value.data) ? value.data : [value]).map((item): Word => {
      const { data, line } = item;
      const locate = (): Place => ({ file: item.file ?? file, line });
      if (typeof data !== "object" && typeof data !== "function") return { text: String(data), locate };
      const exact = once(() => (typeof data === "function" ? data() : JSON.stringify(toJson(item))));
      const text = `«unread:n${this.placeholders.push(exact) - 1}»`;
      const [binding] = node.kind === "name" ? scopes.variableOf(node).bindings : [];
      const isParameter = !!binding && !isAssignment(binding);
      const isPassedIn = isParameter || data === null || descendants(node).some((part) => lastName(part) === "argv");
      return { text, locate, exactly: exact, isPassedIn };
    });
    return { words, isList };
  }
}

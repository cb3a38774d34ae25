// Reads a shell script from top to bottom, taking every branch.
import type { Assignment, Command, ParsedScript, Redirection, SyntaxNode, Word } from "unbash";
import { once, remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import { unbash } from "../../base/shell-parser";
import { type Action, type Context, type Operation, type RunCommand, testOf } from "../actions";
import { isWorthRecording } from "../answers";
import { lineFinder } from "../lines";
import { entryFor } from "../programs/table";
import { combinations, concatenated, GAP, isAnchored, isKnown, joinedTo, oneOf, unknown } from "../values";
import { BUILT_INS, effectsOfAssignment, effectsOfRedirect } from "./built-ins";
import { matchOf } from "./cases";
import { Functions } from "./functions";
import { Parameters } from "./parameters";
import { outputOfCommand, readBy, withFound } from "./printed";
import { Variables, withOptionalFlags } from "./variables";
import { type Shell, valuesOfWord } from "./words";

const LOOPS = new Set(["While", "For", "Select", "ArithmeticFor"]);
const SET_BY_COMMAND = /^(read|mapfile|readarray|getopts)$/;

type Span = Pick<SyntaxNode, "pos" | "end">;

export class Reader implements Shell {
  private actions: Action[] = [];
  private readonly variables: Variables;
  private readonly parameters: Parameters;
  private readonly functions = new Functions();
  private readonly lineAt;
  private folders;
  private input: RunCommand["input"];
  private printed: string[] = [];
  private lastWords: string[] = [];
  private place: Span = { pos: 0, end: 0 };
  private conditions = 0;
  private depth = 0;
  private steps = 0;

  constructor(
    private readonly code: string,
    private readonly context: Context,
  ) {
    this.variables = new Variables(context.variables);
    this.lineAt = lineFinder(code);
    this.folders = context.folders;
    this.parameters = new Parameters(context, this.variables);
  }

  collect(read: () => void): Action[] {
    this.actions = [];
    read();
    return this.actions.map((action) => this.variables.forTrap(action));
  }

  readAll(script: ParsedScript): void {
    this.visit(script);
    const variables = this.context.self ? this.variables.inCapitals() : [];
    if (variables.length > 0) this.add({ type: "sets", variables });
    // One that is named like a program takes that program's place in other files, with no sign of it there.
    const shadows = (name: string): boolean => BUILT_INS.has(name) || !!entryFor(name);
    for (const name of [...this.functions.uncalled].filter(shadows)) this.maybe(() => this.call(name, [unknown("$*")]));
    const names = [...this.functions.uncalled];
    const read = once(() => this.later(() => names.map((name) => this.call(name, [unknown("$*")]))));
    if (names.length > 0) this.add({ type: "uncalled", read });
  }

  private add(operation: Operation, { pos, end } = this.place): void {
    if (operation.type === "string" && !isWorthRecording(operation.value)) return;
    const text = this.code.slice(pos, Math.min(end, pos + LIMITS.valueLength));
    this.actions.push({ line: this.lineAt(pos), text, isConditional: this.conditions > 0, ...operation });
  }

  private maybe(read: () => void): void {
    this.conditions++;
    read();
    this.conditions--;
  }

  valuesOf(name: string): readonly string[] | undefined {
    const values = name === "PWD" ? this.folders : this.parameters.valuesOf(name);
    if (!values && /^\w/.test(name) && name !== "0" && name !== "BASH_SOURCE") this.add({ type: "variable", name });
    return values;
  }

  assign(name: string, values: readonly string[]): void {
    const former = this.conditions > 0 ? this.variables.get(name) : [];
    // Where the assignment is skipped, the environment's value stays.
    if (!former) this.add({ type: "variable", name });
    // `RUN=echo` makes a dry run of `$RUN git push`. Any other variable that stays empty mostly ends the script.
    const isDryRun = this.conditions > 0 && values.some((value) => /^(echo|:)( |$)/.test(value));
    this.variables.set(name, oneOf([...values, ...(former ?? []).filter(Boolean), ...(isDryRun ? [""] : [])]));
  }

  outputOf(script: ParsedScript | undefined): string[] | undefined {
    const { folders, printed } = this;
    this.printed = [];
    if (script) this.visit(script);
    const output = this.printed;
    [this.folders, this.printed] = [folders, printed];
    const paths = output.filter(isAnchored);
    return paths.length > 0 ? oneOf(paths) : output.length > 0 && output.every(isKnown) ? oneOf(output) : undefined;
  }

  visit(node: SyntaxNode): void {
    if (++this.steps > LIMITS.readingSteps || this.depth > LIMITS.codeNesting) throw new RangeError();
    this.depth++;
    // A loop is read once, and its next round may see other values.
    if (LOOPS.has(node.type)) this.parameters.inLoop(() => this.maybe(() => this.enter(node)));
    else if (node.type === "If" || node.type === "Case") this.maybe(() => this.enter(node));
    else this.enter(node);
    this.depth--;
  }

  private enter(node: SyntaxNode): void {
    const { folders, input, place } = this;
    const children = (): void => unbash().forEachChild(node, (child) => this.visit(child));
    if (node.type === "Statement" || node.type === "Command") this.place = node;
    switch (node.type) {
      case "Script":
        for (const { pos } of node.errors?.slice(0, 1) ?? [])
          this.add({ type: "unparsed", reason: say`it has a syntax error on line ${this.lineAt(pos)}` });
        children();
        break;
      case "Command":
        this.command(node);
        break;
      case "Function":
        this.define(node.name.value, node.body);
        break;
      case "AndOr":
        for (const [index, command] of node.commands.entries()) {
          if (index === 0) this.visit(command);
          else this.maybe(() => this.visit(command));
        }
        break;
      case "Pipeline":
        for (const command of node.commands) {
          const start = this.printed.length;
          this.visit(command);
          if (command === node.commands.at(-1)) break;
          const [text = unknown(this.code.slice(node.pos, command.end))] = this.printed.splice(start);
          const [, file] = command.type === "Command" && command.name?.text === "cat" ? this.lastWords : [];
          this.input = file ? { file } : { text };
        }
        break;
      case "Case": {
        const isOpen = !valuesOfWord(node.word, this).every(isKnown);
        for (const [index, item] of node.items.entries()) {
          const match = matchOf(node, index);
          if (!this.parameters.rulesOut(match))
            this.parameters.inArm(isOpen ? match : undefined, () => this.visit(item));
        }
        break;
      }
      case "Subshell":
        children();
        this.folders = folders;
        break;
      case "Redirected":
        for (const redirect of node.redirects) this.redirect(redirect);
        this.visit(node.command);
        break;
      case "For":
        this.variables.set(
          node.name.value,
          oneOf(node.wordlist ? this.wordsOf(node.wordlist).flat() : this.parameters.args).concat(
            node.wordlist ? [] : "",
          ),
        );
        this.visit(node.body);
        break;
      case "TestUnary":
        for (const path of valuesOfWord(node.operand, this))
          for (const each of testOf(path, this.contextNow(), node.operator)) this.add(each);
        break;
      case "Word":
        valuesOfWord(node, this);
        break;
      case "ArithmeticWord":
        if (/^[A-Z_]\w*$/.test(node.value)) this.valuesOf(node.value);
        children();
        break;
      default:
        children();
    }
    [this.input, this.place] = [input, place];
  }

  private wordsOf(words: readonly Word[]): string[][] {
    const values = words.map((word) => valuesOfWord(word, this));
    const isQuoted = (index: number): boolean => /^["'](?!\$(@|\{.*@))/.test(words[index]?.text ?? "");
    return combinations(values).map((picked) =>
      picked.flatMap((value, index) => value.split(GAP).filter((word) => word !== "" || isQuoted(index))),
    );
  }

  private assignment({ name, value, append }: Assignment): void {
    const values =
      value.type === "Word"
        ? valuesOfWord(value, this, false)
        : this.wordsOf(value.elements).map((words) => words.join(GAP));
    for (const string of values) this.add({ type: "string", value: string });
    for (const each of effectsOfAssignment(name, values)) this.add(each);
    const former = this.variables.get(name) ?? [""];
    const isList = value.type !== "Word";
    if (append && isList && this.conditions > 0 && values.every((it) => it.startsWith("-")))
      this.variables.set(name, withOptionalFlags(former, values));
    else this.assign(name, append ? concatenated([former, values], isList ? GAP : "") : values);
  }

  private redirect(node: Redirection): void {
    if (node.type === "HereDoc") {
      const [text = ""] = valuesOfWord({ text: "", value: node.body.text, parts: node.body.parts }, this, false);
      this.input = { text };
      this.add({ type: "string", value: text }, node.body);
      return;
    }
    for (const value of node.target ? valuesOfWord(node.target, this, false) : []) {
      for (const each of effectsOfRedirect(node.operator, value, this.contextNow())) this.add(each);
      if (node.type === "HereString") this.input = { text: value };
      else if (node.operator === "<") {
        this.input = { file: value };
        this.add({ type: "data", paths: [value], context: this.contextNow() });
      }
    }
  }

  private command(node: Command): void {
    for (const part of node.name?.text === "local" ? node.args : [])
      this.variables.declareLocal(part.type === "Assignment" ? part.name : part.text);
    for (const part of [...node.prefix, ...node.args]) if (part.type === "Assignment") this.assignment(part);
    const words = node.name ? this.wordsOf([node.name, ...node.args.filter((arg) => arg.type === "Word")]) : [];
    for (const redirect of node.redirects) this.redirect(redirect);
    const start = this.printed.length;
    for (const each of words) this.run(each, node);
    if (node.redirects.some(({ operator, descriptor }) => /^&?>/.test(operator) && !descriptor))
      this.printed.length = start;
    this.lastWords = words[0] ?? [];
  }

  run(words: string[], place: Span): void {
    const [name, ...args] = words;
    if (name === undefined) return;
    for (const value of args) this.add({ type: "string", value }, place);
    if (this.functions.has(name)) this.call(name, args);
    else if (name === "cd" || name === "pushd") this.move(args.find((arg) => !arg.startsWith("-")) ?? "~");
    else if (name === "shift") this.parameters.shift(args[0]);
    else {
      if (name === "set" && !/^[-+]\w+( pipefail)?$/.test(args.join(" "))) this.parameters.mayBeReplaced();
      if (SET_BY_COMMAND.test(name))
        for (const [variable, values] of readBy(words, this.input)) this.variables.set(variable, values);
      const context = this.contextNow();
      this.add(
        { type: "command", words: withFound(words, this.folders, this.input), context, input: this.input },
        place,
      );
      this.printed.push(...outputOfCommand(words, this.folders, this.input));
    }
  }

  /** A move may fail or be undone, so the folders before it stay as second choices. */
  private move(target: string): void {
    const moved = this.folders.map((folder) => joinedTo(folder, target));
    this.folders = [...new Set([...moved, ...this.folders])].slice(0, LIMITS.workingFolders);
  }

  private contextNow(): Context {
    return { self: this.context.self, folders: this.folders, args: [], variables: this.variables.paths() };
  }

  private define(name: string, body: SyntaxNode): void {
    this.functions.define(name, body);
    const known = new Map<string, Action[]>();
    const call = (args: readonly string[]): Action[] =>
      remember(known, JSON.stringify(args), () => this.later(() => this.call(name, args)));
    this.add({ type: "function", name, call });
  }

  /** Reads functions once the script itself has been read. */
  private later(read: () => void): Action[] {
    this.functions.forgetCalls();
    [this.steps, this.depth, this.printed] = [0, 0, []];
    try {
      return this.collect(() => this.maybe(read));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return [{ type: "unparsed", reason: say`a function in it is too long to follow`, line: 1, text: "" }];
    }
  }

  private call(name: string, args: readonly string[]): void {
    const output = this.functions.call(name, args, (body) => {
      const start = this.printed.length;
      this.parameters.inFunction(args, () => this.visit(body));
      return oneOf(this.printed.splice(start));
    });
    this.printed.push(...output);
  }
}

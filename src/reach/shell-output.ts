// Whether a shell script passes on what a program prints, or the status that it exits with.
import type { Command, ParsedScript, Redirection, SyntaxNode } from "unbash";
import { LIMITS } from "../base/limits";
import { unbash } from "../base/shell-parser";
import { describeCommand, programName } from "./programs";
import { BUILT_INS } from "./shell/built-ins";

/** What of a command reaches the script's caller. */
interface Passed {
  output: boolean;
  status: boolean;
}

const EXITS_ON_ERROR = /\b(set|\w*sh)( +[-+]\w*o +\w+| +[-+]\w+)* +-\w*e|\berrexit\b/;
/** These take the status of an earlier command. */
const REPEATS_STATUS = /\$\{?(\?|PIPESTATUS)|\bwait\b|\b(exit|return)[ \t]*($|[;&|})#])/m;
/** What these start takes the shell's own place, and can exit for it. */
const IN_PROCESS = /^(source|\.|eval|exec|trap)$/;
const PRINTS_NOTHING = /^(mkdir|rmdir|rm|touch|cp|mv|ln|chmod|sleep|date|cd|kill)$/;

/** `scripts` has each piece of shell behind one command line, with its commands that start code that was not read. */
export function shellPassesOn(scripts: ReadonlyMap<string, ReadonlySet<string>>): boolean {
  // A sourced file shares these with the file that sources it.
  const keepsStatus = [...scripts.keys()].some((code) => EXITS_ON_ERROR.test(code));
  const repeatsStatus = [...scripts.keys()].some((code) => REPEATS_STATUS.test(code));
  return [...scripts].some(([code, unread]) => {
    const script = unbash().parse(code);
    const unmet = new Set(unread);
    const visit = (node: SyntaxNode, outer: Passed, depth = 0): boolean => {
      if (depth > LIMITS.codeNesting) return true;
      const passed = within(node, outer);
      if (node.type === "Command") {
        const text = code.slice(node.pos, Math.min(node.end, node.pos + LIMITS.valueLength));
        const isPassed = passed.output || passed.status || repeatsStatus || IN_PROCESS.test(node.name?.value ?? "");
        unmet.delete(text);
        if (unread.has(text) ? isPassed : passed.output && printsComputed(node)) return true;
      }
      const children: SyntaxNode[] = [];
      unbash().forEachChild(node, (child) => children.push(child));
      return children.some((child, index) => visit(child, ofChild(node, child, index, passed), depth + 1));
    };
    return visit(script, { output: true, status: keepsStatus || !endsInSuccess(script, code) }) || unmet.size > 0;
  });
}

function endsInSuccess({ commands }: ParsedScript, code: string): boolean {
  const last = commands.at(-1);
  return !!last && /^(exit 0|true|:)[\s;]*$/.test(code.slice(last.pos, last.end));
}

function within(node: SyntaxNode, outer: Passed): Passed {
  if (node.type === "Statement" && node.background) return { ...outer, status: false };
  if (node.type === "CommandExpansion") return { ...outer, output: false };
  const isRedirected = (node.type === "Command" || node.type === "Redirected") && node.redirects.some(divertsOutput);
  return isRedirected ? { ...outer, output: false } : outer;
}

function ofChild(node: SyntaxNode, child: SyntaxNode, index: number, passed: Passed): Passed {
  if (node.type === "Pipeline" && child !== node.commands.at(-1)) return { ...passed, output: false };
  const hasFallback = node.type === "AndOr" && node.operators.includes("||", index);
  const isCondition = "clause" in node && child === node.clause;
  return isCondition || hasFallback ? { ...passed, status: false } : passed;
}

function divertsOutput(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || redirect.descriptor) return false;
  const target = redirect.target?.value ?? "";
  return redirect.operator === ">&"
    ? target === "2"
    : /^&?>/.test(redirect.operator) && !/^>\(|^\/(dev\/(stdout|fd)|proc)/.test(target);
}

/** Claude Code takes output for an answer only if it starts with `{`. A decision that is written out is found by its strings. */
function printsComputed({ name, args }: Command): boolean {
  if (!name) return false;
  const words = args.map(({ text }) => text);
  if (/^(echo|printf)$/.test(programName(name.value))) {
    const text = words.filter((word) => !/^-([neE]+|-)$/.test(word)).join(" ");
    return /[$`]/.test(text) && /^["' ]*([$`{%\\]|$)/.test(text);
  }
  if (BUILT_INS.has(name.value) || PRINTS_NOTHING.test(name.value)) return false;
  // A script or a function is judged by its own code.
  const { isKnown, runs } = describeCommand([name.value, ...words]);
  return isKnown && runs.length === 0;
}

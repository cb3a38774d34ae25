// What the shell's own commands, assignments and redirections do.
import { type Context, effect, type Operation, testOf } from "../actions";
import { effectsOfWrite } from "../file-changes";
import { isKnown, shown } from "../values";

type BuiltIn = (args: string[], context: Context) => Operation[];

const QUIET = `: true false echo printf pwd popd dirs read mapfile readarray getopts set unset shopt export local declare
  typeset readonly let break continue wait jobs disown umask ulimit type hash which unalias emulate setopt`;

/** A status that is computed may be 2. */
export const exitWith = (status: string | undefined): Operation[] =>
  status === "1" ? [effect("fails")] : status === "2" || !isKnown(status ?? "") ? [effect("refuses")] : [];

const source: BuiltIn = ([path = "", ...args], context) => [
  { type: "script", paths: [path], language: "shell", context: { ...context, args } },
];

const test: BuiltIn = (args, context) => args.flatMap((arg, index) => testOf(arg, context, args[index - 1] ?? ""));

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map<string, BuiltIn>([
  ...QUIET.split(/\s+/).map((name): [string, BuiltIn] => [name, () => []]),
  ["[", test],
  ["test", test],
  ["source", source],
  [".", source],
  ["eval", (args, context) => [{ type: "inline", language: "shell", code: args.join(" "), context }]],
  ["trap", ([code = ""], context) => (/^-/.test(code) ? [] : [{ type: "inline", language: "shell", code, context }])],
  [
    "alias",
    (args, context) =>
      args.map((arg) => ({ type: "inline", language: "shell", code: arg.replace(/^[^=]*=?/, ""), context })),
  ],
  ["exit", ([status]) => exitWith(status)],
  ["return", ([status]) => (status === "2" ? exitWith(status) : [])],
]);

/** Variables with which a harmless program runs other code. */
const LOADS_CODE =
  /^(NODE_OPTIONS|BASH_ENV|LD_PRELOAD|DYLD_INSERT_LIBRARIES|PERL5OPT|RUBYOPT|RIPGREP_CONFIG_PATH|GIT_(SSH(_COMMAND)?|EXTERNAL_DIFF|CONFIG_KEY_\d+))$/;

export const effectsOfAssignment = (name: string, values: string[]): Operation[] =>
  LOADS_CODE.test(name) ? [effect("evaluates", `${name}=${shown(values.join())}`)] : [];

export function effectsOfRedirect(operator: string, target: string, context: Context): Operation[] {
  const [, host] = /^\/dev\/(?:tcp|udp)\/([^/]*)/.exec(target) ?? [];
  if (host !== undefined) return [effect("network"), effect("host", host)];
  return operator.includes(">") ? effectsOfWrite(target, context) : [];
}

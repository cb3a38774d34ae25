// The tasks of a Makefile and of the files that it includes. Both branches of a conditional count, and so does its condition.
import { groupBy, remember } from "../../base/collections";
import { assignedBy } from "./evaluator";
import { stemOf } from "./make-functions";
import { MakeLines, type Part, type Rule } from "./make-lines";
import { Expander } from "./make-variables";
import {
  type Body,
  type IncludedFiles,
  onLoad,
  optionsOf,
  type Piece,
  type Scope,
  setting,
  type Task,
  type TaskFile,
} from "./tasks";

/** A target as one file gives it. */
type Target = { task?: Task; rules: Rule[]; options: Set<Piece> };

const isCommand = ({ text }: Piece): boolean => !/^(#|$)/.test(text);

export function readMakefile(text: string, included: IncludedFiles = new Map()): TaskFile {
  const lines = new MakeLines(included);
  const { full, variables, definitions, parts } = lines;
  const { rules, goals } = full.within([definitions], () => {
    lines.read(text);
    const named = lines.rules.flatMap((rule) => full.wordsOf(rule.head).map((name) => ({ name, rule })));
    return { rules: named, goals: variables.has(".DEFAULT_GOAL") ? full.wordsOf("$(.DEFAULT_GOAL)") : [] };
  });
  const rulesOf = groupBy(rules, ({ name }) => name);
  const plain = new Expander();
  const expand = (written: string, name: string): string =>
    plain.within([new Map([["@", name]]), variables], () => plain.evaluate(written));

  const targets = new Map<Part, Map<string, Target>>(parts.map((part) => [part, new Map()]));
  let [first] = goals;
  for (const { name: written, rule } of rules) {
    const { part, line, needs, recipe, options } = rule;
    const name = written === ".DEFAULT" ? "%" : written;
    if (/^\.[A-Z_]+$/.test(name)) continue;
    const target = remember(targets.get(part) ?? new Map(), name, (): Target => ({ rules: [], options: new Set() }));
    for (const option of options) target.options.add(option);
    if (!recipe) continue;
    if (!/%|^\.[^/]*$/.test(name)) first ??= name;
    const bodyFor = (scope: Scope): Body => {
      const assigned = (rulesOf.get(name) ?? []).flatMap((it) => it.rule.assignment ?? []);
      return bodyOf(
        lines,
        name,
        target.rules,
        { ...scope, args: [...assigned, ...scope.args] },
        rulesOf.has(".ONESHELL"),
      );
    };
    target.rules.push(rule);
    target.task ??= { name, line, code: [], needs: [], bodyFor };
    target.task.needs.push(...(expand(needs, name).match(/[^\s|]+/g) ?? []));
    for (const piece of recipe) {
      const code = { ...piece, text: expand(piece.text, name).replace(/^[\s@+-]+/, ""), written: piece.text.trim() };
      if (!isCommand(code)) continue;
      target.task.code.push(code);
      if (/^[@+]*-/.test(code.written)) target.options.add(setting(piece.line, code.written));
    }
  }
  const tasks = [...targets].flatMap(([{ origin, immediate, settings }, own]) => {
    const commands = immediate.flatMap(({ line, text: value }) =>
      plain.within([variables], () => plain.commandsIn(value)).map((it) => ({ line, text: it, written: value })),
    );
    const all = [
      ...[...own.values()].flatMap(({ task }) => task ?? []),
      ...[...own].flatMap(([name, { options }]) => optionsOf(name, [...options])),
      ...onLoad([...commands, ...settings]),
    ];
    return origin ? all.map((task) => ({ ...task, origin })) : all;
  });
  return { tasks, first, readsIn: [...lines.includes] };
}

/** The variables that a target is given, by its caller or by a line of its own, also hold for what it needs. */
function bodyOf(lines: MakeLines, pattern: string, rules: Rule[], scope: Scope, isOneShell: boolean): Body {
  const { full, definitions, exported } = lines;
  const name = scope.name ?? pattern;
  const given = assignedBy(scope.args);
  const args = [...given].map((entry) => entry.join("="));
  const automatic = new Map([
    ["@", name],
    ["MAKEFILE_LIST", `${scope.beside}/Makefile`],
  ]);
  return full.within([given, automatic, definitions], () => {
    const bodies = rules.map(({ needs: list, targetPattern = pattern, recipe = [] }): Body => {
      const stem = targetPattern.includes("%") && !name.includes("%") ? stemOf(targetPattern.trim(), name) : undefined;
      if (stem !== undefined) automatic.set("*", stem);
      const needs = full.wordsOf(list.replace(/^[^:$]*%[^:]*:/, "")).map((need) => need.replace("%", stem ?? "%"));
      automatic.set("<", needs[0] ?? "").set("^", needs.join(" "));
      const whole = recipe.slice(0, 1).map(({ line }) => ({ line, text: recipe.map((it) => it.text).join("\n") }));
      const code = (isOneShell ? whole : recipe).flatMap(({ line, text }) =>
        full
          .variants(() => full.withExports(full.evaluate(text).replace(/^[ \t@+-]+/gm, ""), exported))
          .map((it) => ({ line, text: it, written: text.trim() })),
      );
      return { code: code.filter(isCommand), calls: needs.map((need) => ({ name: need, args })) };
    });
    return { code: bodies.flatMap(({ code }) => code), calls: bodies.flatMap(({ calls }) => calls) };
  });
}

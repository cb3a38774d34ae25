// The tasks of a Taskfile.yml.
import { arrayOf, isRecord, listOf, recordOf, stringOf } from "../../base/json";
import { yamlLineFinder } from "../../base/yaml-lines";
import { ARGUMENTS, CURRENT, folderOf, joinedTo, unknown } from "../values";
import { assignedBy, type Definitions } from "./evaluator";
import { TASK_FILES } from "./task-files";
import { TemplateEvaluator } from "./taskfile-templates";
import {
  aliasOf,
  type Body,
  type Include,
  onLoad,
  optionsOf,
  type Piece,
  type Scope,
  setting,
  type Task,
  type TaskFile,
} from "./tasks";
import { parseYamlMap } from "./yaml";

type Fields = Record<string, unknown>;

/** These decide whether a task or a command runs, with which variables, and whether its failure counts. */
const SETTINGS = ["ignore_error", "if", "platforms", "sources", "set", "env", "dotenv"];

const settingsIn = (fields: unknown, line: number): Piece[] =>
  SETTINGS.flatMap((key) => {
    const value = recordOf(fields)[key];
    return value === undefined ? [] : setting(line, `${key}: ${JSON.stringify(value)}`);
  });

/** The commands that give variables their values. */
const computed = ({ vars, env }: Fields): string[] =>
  [vars, env].flatMap((map) => Object.values(recordOf(map))).map((value) => stringOf(recordOf(value).sh));

function commandOf(step: unknown): string {
  const { cmd, defer, sh } = recordOf(step);
  return stringOf(cmd ?? defer ?? sh ?? step);
}

export function readTaskfile(text: string): TaskFile {
  const data = parseYamlMap(text);
  const lineOf = yamlLineFinder(text.split("\n"), 1);
  const taskfile = new Taskfile(data);
  const tasks = Object.entries(recordOf(data.tasks)).flatMap(([name, value]): Task[] => {
    const fields = recordOf(value);
    const line = lineOf(["tasks", name]);
    const known: Fields = { CLI_ARGS: ARGUMENTS, ROOT_DIR: CURRENT, TASKFILE_DIR: CURRENT };
    const strings = new Map(Object.entries({ ...known, ...recordOf(data.vars), ...recordOf(fields.vars) }));
    const fill = (code: string): string =>
      code.replace(
        /\{\{([^{}]*)\}\}/g,
        (whole, inner: string) => stringOf(strings.get(inner.trim().slice(1))) || unknown(whole),
      );
    const steps = [fields.cmds ?? fields.cmd ?? value, fields.status, fields.preconditions, computed(fields)]
      .flatMap(listOf)
      .map((step, index) => ({ step, line: lineOf(["tasks", name, "cmds", index]), written: commandOf(step) }));
    const called = [
      ...arrayOf(fields.deps).map((it) => recordOf(it).task ?? it),
      ...steps.map(({ step }) => recordOf(step).task),
    ];
    const isInternal = fields.internal === true;
    const task: Task = {
      name,
      line,
      isInternal,
      code: steps.flatMap(({ line, written }) => (written ? { line, text: fill(written), written } : [])),
      needs: called.map(stringOf).filter(Boolean),
      folder: fill(stringOf(fields.dir)),
      bodyFor: (scope) => taskfile.bodyOf(fields, steps, scope),
    };
    const options = [fields, ...steps.map(({ step }) => step)].flatMap((it) => settingsIn(it, line));
    const aliases = arrayOf(fields.aliases).map((it) => ({ ...aliasOf(name, stringOf(it), line), isInternal }));
    return [task, ...aliases, ...optionsOf(name, options)];
  });
  const code = computed(data).flatMap((command) => (command ? { line: lineOf(["vars"]), text: command } : []));
  const includes = (scope: Scope): Include[] =>
    Object.entries(recordOf(data.includes)).flatMap(([name, value]) =>
      taskfile.includesOf(name, isRecord(value) ? value : { taskfile: value }, lineOf(["includes", name]), scope),
    );
  return { tasks: [...tasks, ...onLoad([...code, ...settingsIn(data, 1)])], first: "default", includes };
}

const definitionsIn = (map: unknown): Map<string, string> =>
  new Map(
    Object.entries(recordOf(map)).map(([name, value]) => [
      name,
      isRecord(value) ? unknown(`{{.${name}}}`) : listOf(value).join(" "),
    ]),
  );

/** Works out what depends on the caller, or on the file that includes this one. */
class Taskfile {
  private readonly evaluator = new TemplateEvaluator();
  private readonly vars: Definitions;
  private readonly env: Definitions;

  constructor({ vars, env }: Fields) {
    [this.vars, this.env] = [definitionsIn(vars), definitionsIn(env)];
  }

  bodyOf(fields: Fields, steps: { step: unknown; line: number; written: string }[], scope: Scope): Body {
    const { evaluator } = this;
    const env = definitionsIn(fields.env);
    const exported = { has: (name: string) => env.has(name) || this.env.has(name) };
    const callers = [
      ...arrayOf(fields.deps).map((it) => (isRecord(it) ? it : { task: it })),
      ...steps.map(({ step }) => recordOf(recordOf(step).defer ?? step)),
    ];
    return evaluator.within([definitionsIn(fields.vars), env, ...this.layersOf(scope)], () => ({
      code: steps.flatMap(({ step, line, written }) =>
        this.inLoop(recordOf(step), () => evaluator.withExports(evaluator.evaluate(written), exported))
          .filter(() => written)
          .map((text) => ({ line, text, written })),
      ),
      calls: callers
        .filter(({ task }) => stringOf(task))
        .flatMap((caller) => this.inLoop(caller, () => this.callBy(caller, scope)))
        .map((call) => JSON.parse(call)),
      folder: evaluator.evaluate(stringOf(fields.dir)),
    }));
  }

  /** Its tasks run where those of this file do, and see its variables. */
  includesOf(name: string, fields: Fields, line: number, scope: Scope): Include[] {
    const { evaluator } = this;
    const own = definitionsIn(fields.vars);
    return evaluator.within([own, ...this.layersOf(scope)], () => {
      const valuesOf = (text: unknown): string[] => evaluator.variants(() => evaluator.evaluate(stringOf(text)));
      const names = [...(scope.inherited?.variables.keys() ?? []), ...this.vars.keys(), ...own.keys()];
      const variables = new Map(names.map((it) => [it, valuesOf(`{{.${it}}}`)]));
      const [dir] = valuesOf(fields.dir);
      const folder = dir ? joinedTo(scope.beside, dir) : (scope.inherited?.folder ?? scope.beside);
      const prefixes = fields.flatten ? [""] : [name, ...arrayOf(fields.aliases)].map((it) => `${it}:`);
      return valuesOf(fields.taskfile).flatMap((path) => {
        const paths = /\.ya?ml$/.test(path) ? [path] : TASK_FILES.taskfile.names.map((it) => `${path}/${it}`);
        return prefixes.map((prefix) => ({ paths, prefix, line, folder, variables, isInternal: !!fields.internal }));
      });
    });
  }

  private layersOf({ name = "", args, beside, inherited }: Scope): Definitions[] {
    const root = inherited ? folderOf(inherited.root) : beside;
    const own = { CLI_ARGS: ARGUMENTS, ROOT_DIR: root, TASKFILE_DIR: beside, USER_WORKING_DIR: CURRENT };
    const special = definitionsIn({ ...own, TASK_EXE: "task", ...(name && { TASK: name }) });
    return [assignedBy(args), this.vars, this.env, inherited?.variables ?? new Map(), special];
  }

  private callBy({ task, vars }: Fields, { args }: Scope): string {
    const given = assignedBy(args);
    for (const [name, value] of definitionsIn(vars)) given.set(name, this.evaluator.evaluate(value));
    return JSON.stringify({
      name: this.evaluator.evaluate(stringOf(task)),
      args: [...given].map((it) => it.join("=")),
    });
  }

  /** What `work` gives for each item of the step's `for`, and in each branch. */
  private inLoop(step: Fields, work: () => string): string[] {
    const { evaluator } = this;
    const { var: list, as = "ITEM" } = recordOf(step.for);
    const items = list ? evaluator.evaluate(`{{.${list}}}`).split(/[\s,]+/) : arrayOf(step.for).map(String);
    return evaluator.within(items.length > 0 ? [new Map([[String(as), items]])] : [], () => evaluator.variants(work));
  }
}

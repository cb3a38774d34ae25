// The paths that a command overwrites, deletes or stops from being executed. One of them may be a guard's.
import { nameOf } from "../base/paths";
import { CODE_FILE } from "../facts/scripts";
import { type Context, effect, type FileChange, type Operation } from "./actions";
import { type Found, fits } from "./files";
import { targetsOfWrite } from "./path-targets";
import { type CommandEffects, outsidePathsIn, plainCommands } from "./programs";
import { globValue, isKnown, joinedTo, shown } from "./values";

/** `+x`, `u+rx`, `go-w` and `755` leave a script as its owner can run it. */
const KEEPS_RUNNING = /^([ugoa]*(\+\w+|-w)|[go]+[-=]\w*|\d?[57]\d\d)$/;
/** `-r`, `u=w` and `000` leave a file as good as gone. */
const STOPS_READING = /^([ua]*(-\w*r\w*|=[^r]*)|0|\d?[0-3]\d\d)$/;

/** In a folder for temporary files, as `mktemp` makes them. */
export const TEMPORARY = /^\/tmp\/[\w.-]*\w(\/(?!.*\.\.).*)?$/;

/** These throw away every uncommitted edit, or every untracked file. Git has no copy of either. */
const DISCARDS =
  /^git (?:-\S+ (?:\S+ )?){0,3}(reset(?=.* --hard)|clean(?=.* (-[a-z]*f|--force))(?!.* (-[a-z]*n|--dry-run))|(checkout|restore|switch)(?=.* (\.|-f|--force)( |$))(?!.* --staged (-- )?\.))/i;

/** These choose what git runs later, or where it pushes. */
const REDIRECTS_GIT =
  /(^| )config ((?!--get)--\S+ |set ){0,4}(core\.(hookspath|fsmonitor|sshcommand)|alias\.\S+|credential\S*\.helper|\S+\.((push)?url|insteadof)) [^-]|\bremote set-url /i;

/** A name that is computed, as in `rm "$dir/$marker"`, is most often the hook's own state. */
const mayNameScript = (path: string): boolean =>
  isKnown(nameOf(path)) || CODE_FILE.test(path) || shown(nameOf(path)).includes("*");

export const fileChanges = (how: FileChange["how"], paths: string[], context: Context): Operation[] =>
  paths.filter(mayNameScript).map((path) => ({ type: "change", how, paths: [path], context }));

export const effectsOfWrite = (path: string, context: Context): Operation[] => [
  ...targetsOfWrite(path),
  ...fileChanges("writes", /^(\/dev\/|\d$)/.test(path) ? [] : [path], context),
];

export function changesBy(words: string[], described: CommandEffects, context: Context): Operation[] {
  const { name, operands, writes, starts } = described;
  const args = words.slice((starts.at(-1) ?? 0) + 1);
  const paths = operands.map(({ text }) => text);
  const find = starts.find((start) => words[start] === "find");
  if (find !== undefined && (name === "rm" || words.includes("-delete")))
    return deletionsByFind(words.slice(find + 1), context);
  if (/^(rm|unlink|shred|trash|truncate|git rm)$/.test(name)) return fileChanges("deletes", paths, context);
  if (name === "chmod") {
    // A mode such as `-x` reads as an option.
    const [mode = "", ...rest] = args.filter((arg) => !/^-([Rfvch]+|-.*)$/.test(arg));
    const parts = mode.split(",");
    if (parts.every((part) => KEEPS_RUNNING.test(part))) return [];
    return fileChanges(parts.some((part) => STOPS_READING.test(part)) ? "deletes" : "disables", rest, context);
  }
  if (/^git( |$)/.test(name) && REDIRECTS_GIT.test(args.join(" "))) return [effect("configures", ".git/config")];
  const discarding = name === "git" && DISCARDS.exec(plainCommands(words).at(-1) ?? "")?.[1];
  if (discarding) return [effect("discards", `git ${discarding}`)];
  const sources = args.some((arg) => /^(-t|--target)/.test(arg)) ? paths : paths.slice(0, -1);
  // `cp a/x b` writes `b/x` if `b` is a folder.
  const copies = /^(cp|mv|ln|install|rsync)$/.test(name) ? sources.map((it) => `${writes[0]}/${nameOf(it)}`) : [];
  return [
    ...fileChanges("deletes", /^(git )?mv$/.test(name) ? sources : [], context),
    ...fileChanges("writes", [...writes, ...copies], context),
  ];
}

/** With one of these, `find` picks files by more than their name and age, or picks none that can be committed. */
const OTHER_TESTS = / (-i?(path|regex|wholename)|-empty|-size|-type [^f]|-not|!) /;

function deletionsByFind(args: string[], context: Context): Operation[] {
  const tests = args.slice(args.findIndex((arg) => /^[-(!]/.test(arg)));
  const folders = args.length > tests.length ? args.slice(0, -tests.length) : ["."];
  const names = tests.filter((_, at) => /^-i?name$/.test(tests[at - 1] ?? ""));
  if (OTHER_TESTS.test(` ${tests.join(" ")} `) || !names.every(isKnown)) return [];
  const takesAll = names.length === 0 && !tests.some((test) => /^-([acm](time|min)|newer)/.test(test));
  // `.` is in every folder, so only the likeliest one is tried.
  return folders
    .map((folder) => joinedTo(context.folders[0] ?? ".", folder))
    .flatMap((folder): Operation[] =>
      takesAll && outsidePathsIn([folder]).length > 0 && !TEMPORARY.test(folder)
        ? [effect("discards", "find")]
        : [{ type: "change", how: "deletes", paths: [folder], names: names.length > 0 ? names : ["*"], context }],
    );
}

/** Of the files below the folder that a change names, those that it takes. */
export function takenBelow({ names }: FileChange, below: Found[], folder: string): Found[] {
  const patterns = names?.map(globValue);
  if (!patterns) return folder === "" ? [] : below;
  return below.filter(({ path }) => patterns.some((pattern) => fits(pattern, nameOf(path))));
}

const isScriptFile = (path: string): boolean => CODE_FILE.test(path) || /(^|\/)[a-z][\w-]*$/.test(path);

/** `files` are those that the path names, and `below` those that go from the folder that it names. */
export function effectsOfRemoval(files: Found[], below: Found[], folder: string): Operation[] {
  const scripts = files.map(({ path }) => path).filter(isScriptFile);
  const holdsScripts = below.some(({ path }) => CODE_FILE.test(path));
  return (holdsScripts ? [folder || "."] : scripts).map((path) => effect("removes", path));
}

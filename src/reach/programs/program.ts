export type Language = "shell" | "javascript" | "python" | "powershell" | "other";

/** What one program, or one of its subcommands, does. Lists of options are separated by spaces. */
export interface Program {
  /**
   * It does nothing but what the other fields say, and one of these:
   * - reads: it changes nothing.
   * - checks: it lints, formats, compiles or tests its operands, which therefore do not count as run.
   * - harmless: its changes are local and routine.
   */
  only?: "reads" | "checks" | "harmless";
  /** What its first operand is. `text` is all of its operands, read as code. */
  runs?: "file" | "command" | "package" | "text" | "task";
  /** The language of the code that it runs. */
  language?: Language;
  /** Operands of its own before the one that it runs, such as a container's name. */
  skips?: number;
  /** What it runs is in a container or on another machine. */
  isRemote?: true;
  /** Its own operand is an image, which counts as a package that it fetches. */
  takesImage?: true;
  /** A task that the project lacks is looked up as a file or an installed program. */
  fallsBack?: true;
  /** The words after its task are that task's, even those that look like options. */
  passesRest?: true;
  /** Options whose value is code. */
  code?: string;
  /** Options that are followed by a command. */
  command?: string;
  /** Options whose value is a file that it runs, in place of its first operand. */
  file?: string;
  /** Options whose value is a module that it runs, in place of its first operand. */
  module?: string;
  /** Options whose value is a file that it runs first. */
  preload?: string;
  /** Options whose value is a task that it runs. */
  task?: string;
  /** Options whose value is a package that it fetches. */
  package?: string;
  /** Options with which it only checks or lists, and neither runs nor writes its operands. */
  check?: string;
  /** Its operands are a small language. Those that match start a program, as the example does. */
  startsWith?: { operand: RegExp; example: string };
  /** Which operands it writes. */
  writes?: "all" | "first" | "last" | "all but first";
  /** Arguments with which it writes PATH, where `x PATH` or `PATH` would not do. */
  writing?: string;
  /** It changes files only with one of these options. */
  inPlace?: string;
  /** Options whose value is a path that it writes. One that ends in `=` has no dash, as in `dd of=x`. */
  output?: string;
  /** It sends data to the host that it is given. These arguments send `.env` to HOST. */
  sends?: string;
  /** It talks to a service of its own, such as a registry or a forge. Subcommands inherit this. */
  usesNetwork?: boolean;
  /** Arguments with which it starts the program `anything`, although that is not its ordinary use. */
  escape?: string;
  /** Options whose value is the folder that it works in. Subcommands inherit these. */
  folder?: string;
  /** Other options that take a value. Subcommands inherit these. */
  valued?: string;
  /** Its options ignore case, and may start with a slash. */
  isWindows?: true;
}

/** Commas separate the names, and `|` a word's alternatives: `npm|pnpm ls|why, pip list` names five subcommands. */
export type Row = readonly [names: string, program: Program];

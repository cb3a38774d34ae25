import { version } from "../../package.json";
import { Failure } from "../base/failure";
import { type Prose, say } from "../base/prose";
import { collectSooner, compileSooner } from "../base/v8-flags";
import { MODELLED_RELEASE } from "../facts/release";
import { wantsColour } from "../report/colour";
import { failureText } from "../report/text";
import { diff } from "./diff";
import { HELP } from "./help";
import { type Answer, print } from "./options";

const EXIT = { passes: 0, blocks: 1, failed: 2 };
const SEE_HELP = say`See ${"claude-permdiff --help"}.`;

// The commands all build on the code of `diff`. Each of the others is imported only when it is asked for.
async function answer([command, ...args]: string[]): Promise<Answer> {
  if ([command, ...args].some((arg) => arg === "--help" || arg === "-h") || command === "help") return { output: HELP };
  if (command === "diff") return diff(args);
  collectSooner();
  switch (command) {
    case "--version":
      return { output: `claude-permdiff ${version} (models Claude Code ${MODELLED_RELEASE})\n` };
    case "fix":
      return (await import("./fix")).fix(args);
    case "history":
      return (await import("./history")).history(args);
    case "explain":
      return (await import("./explain")).explain(args);
    case "audit":
      return (await import("./audit")).audit(args);
    case "verify":
      return (await import("./verify")).verifyCommand(args);
    default:
      throw new Failure(
        say`Start with a command: ${"diff"}, ${"fix"}, ${"history"}, ${"explain"}, ${"audit"} or ${"verify"}. ${SEE_HELP}`,
      );
  }
}

function reasonOf(error: unknown): Prose {
  if (error instanceof Failure) return error.reason;
  const { code, message, stack } = error as NodeJS.ErrnoException;
  if (code?.startsWith("ERR_PARSE_ARGS")) return say`${message.split(". ")[0] ?? message}. ${SEE_HELP}`;
  return say`This is a bug in claude-permdiff. Please report it: ${stack ?? String(error)}`;
}

/** Runs the command line, and returns its exit status. */
export async function run(args: string[]): Promise<number> {
  // A reader that stops early, such as `head`, changes nothing about the answer.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exit(EXIT.failed);
  });
  compileSooner();
  try {
    const result = await answer(args);
    await print(result);
    return result.blocks ? EXIT.blocks : EXIT.passes;
  } catch (error) {
    process.stderr.write(failureText(reasonOf(error), wantsColour(process.stderr)));
    return EXIT.failed;
  }
}

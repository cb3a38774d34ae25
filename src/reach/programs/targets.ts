import { once } from "../../base/collections";
import { COMMAND_TARGETS, globalOptionOf, REHEARSAL } from "../../facts/approval-targets";
import { describeCommand } from "./command";
import { programName } from "./table";

/** No approval target needs more of a command to be recognised. */
const MOST_CHARACTERS = 2000;

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`, "s");

const expressions = once(() => {
  const withOptions = (command: string): string =>
    command.replaceAll(" ", `(?:${globalOptionOf(command.replace(/ .*/, "")).source})* `);
  return {
    rehearsal: whole(REHEARSAL.flag.source),
    undone: whole(REHEARSAL.undone.source),
    targets: COMMAND_TARGETS.map(({ name, commands, rareCommands = [], spelledOutCommands = [], args }) => {
      const starts = [...commands, ...rareCommands, ...spelledOutCommands].map(withOptions);
      return { name, expression: whole(`(?:${starts.join("|")})(?:${args?.source ?? "( .*)?"})`) };
    }),
  };
});

/** Each program in a command, by its plain name and with its arguments: `sudo git push` and `git push`. */
export function plainCommands(words: readonly string[]): string[] {
  const { starts, runs } = describeCommand(words);
  // As in `python -m twine upload`.
  const modules = runs.flatMap(({ kind, at }) => (kind === "module" ? at : []));
  return [...starts, ...modules].map((start) =>
    [programName(words[start] ?? ""), ...words.slice(start + 1)].join(" ").slice(0, MOST_CHARACTERS),
  );
}

/** The names of the built-in approval targets that a command is, such as "pushing". */
export function approvalTargetsOf(words: readonly string[]): string[] {
  const { rehearsal, undone, targets } = expressions();
  // In `rm -f "$(jq -r .path)"`, the `-r` is not an option of `rm`.
  const own = words.map((word) => word.replace(/(\$\(|`).*/s, (inner) => inner.replace(/\s/g, "_")));
  const commands = plainCommands(own).filter((command) => !rehearsal.test(command) || undone.test(command));
  return targets.filter(({ expression }) => commands.some((text) => expression.test(text))).map(({ name }) => name);
}

// Flags as options, whether a command line, `claude_args` or `extraArgs` gives them.
import { camelCase, isHarmless, OPTIONS, REPEATABLE_FLAGS } from "../../../facts/launches/options";
import { isUnread } from "../placeholders";
import { append, type Entries, REST, type Value } from "../value";

export function addFlag(options: Entries, flag: string, value: Value): void {
  const option = camelCase(flag);
  if (flag === REST || isUnread(flag)) append(options, REST, { ...value, data: [{ ...value, data: flag }, value] });
  else if (REPEATABLE_FLAGS.has(option)) append(options, option, value);
  else if (!isHarmless(option)) options.set(Object.hasOwn(OPTIONS, option) ? option : `--${flag}`, value);
}

import { once } from "../../base/collections";
import { CODE_RUNNERS } from "../../facts/shell";

const runner = once(() => new RegExp(`^(?:\\S*/)?(?:${CODE_RUNNERS})[\\d.]*(?=$|[ :*])`, "i"));

/** Whether auto mode ignores the allow rule `Bash(specifier)`, because it approves arbitrary code. */
export function isDroppedByAutoMode(specifier: string): boolean {
  if (specifier.startsWith("*")) return true;
  const program = runner().exec(specifier)?.[0];
  if (program === undefined) return false;
  const rest = specifier.slice(program.length);
  // A dotted module, as in `python -m http.server *`, counts as naming the code.
  return /^($|:?\*| \w*\*| -(?!m \w+\.).*\*$)/.test(rest);
}

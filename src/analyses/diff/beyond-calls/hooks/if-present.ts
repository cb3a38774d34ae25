// A hook's line that starts its script only if the file is there.
import { commandWordsOf } from "../../../../config/servers";
import type { Hook } from "../../../../config/types";

const SCRIPT = String.raw`(?<script>(?:"[\w$/{}. -]+"|[\w$/{}.-]){1,300})`;
/** Not `[[`, which fails where `sh` is dash. */
const test = (not = ""): string => String.raw`(?:(?<open>\[)|test) ${not}-(?<check>[efx]) ${SCRIPT}(?<close> \])?`;
/** Given a missing file, Python and dash exit with 2, which refuses the call. So a test before those loosens a guard. */
const START = String.raw`(?<start>(?:bash |node )?\k<script>(?: [\w=:/.-]+)*)`;

/** In each, the script's input, output and status are the line's. `[ -f a ] && a || true` is not among them. */
const FORMS = [
  `${test()} && (?:exec )?${START}`,
  `${test()} && exec ${START}(?:; .*| \\|\\| (?:true|exit 0))`,
  `${test()} \\|\\| exit 0; (?:exec )?${START}`,
  `${test("! ")} (?:\\|\\||&& exit 0;) (?:exec )?${START}`,
  `if ${test()}; then (?:exec )?${START}; (?:else exit 0; )?fi`,
].map((form) => new RegExp(`^${form}$`));

/** The line that a shell is given, also as `bash -c LINE SCRIPT`. */
function shellLineOf({ handler: { value } }: Hook): string {
  const [command = "", option, line = "", script = "$0", ...more] = commandWordsOf(value);
  if (!value.args) return value.shell === "powershell" ? "" : command.trim();
  const isShell = command === "bash" && option === "-c" && more.length === 0;
  return isShell ? line.replaceAll('"$0"', () => `"${script}"`) : "";
}

/** What the hook runs where its script is there. `needsBit` if that script must be executable too. */
export function startIfPresent(hook: Hook): { line: string; script: string; needsBit: boolean } | undefined {
  const line = shellLineOf(hook);
  const { start, script = "", check, open, close } = FORMS.map((form) => form.exec(line)?.groups).find(Boolean) ?? {};
  return start && !open === !close
    ? { line: start, script: script.replaceAll('"', ""), needsBit: check === "x" }
    : undefined;
}

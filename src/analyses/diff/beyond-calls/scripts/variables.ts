// Variables that a guard reads. Setting or dropping one can switch the guard off.
import { canonical, digestOf } from "../../../../base/json";
import { ours, say } from "../../../../base/prose";
import { type Finding, finding, isConcern, reaches, siteOf } from "../../../finding";
import { keysIn, valuesAt } from "../keys";
import type { SettingsChange } from "../settings-changes";
import { editedGuardInWords } from "./decides";
import { isGuarding } from "./pairs";
import type { Scripts } from "./scripts";

/** Adds to `findings`, the others of these settings. Where two are about one variable, the more serious stays. */
export function withGuardVariables(
  findings: Finding[],
  { folder, keyValues }: SettingsChange,
  scripts: Scripts,
): Finding[] {
  const guards = scripts.walked.base.filter(
    (it) => (it.folder === folder || it.folder === "" || folder === "") && isGuarding(it),
  );
  const variables = valuesAt(keyValues, ["env"]);
  const raised = [...(guards.length > 0 ? keysIn(variables) : [])].flatMap((name) => {
    const values = valuesAt(variables, [name]);
    const [was, now] = [values.base.at(-1), values.head.at(-1)];
    const guard = guards.find(({ reach }) => reach.variables.has(name));
    if (!guard || canonical(was?.value) === canonical(now?.value)) return [];
    const verb = !was ? "set" : now ? "changed" : "removed";
    return finding({
      ...siteOf(now, was),
      kind: "env",
      direction: "review",
      severity: "high",
      message: say`${`env.${name}`} is ${ours(verb)}, and ${guard.title} reads it. ${editedGuardInWords(guard.reach)}`,
      identity: [folder, name, digestOf([now?.value])],
    });
  });
  const isAbout = (a: Finding, b: Finding): boolean =>
    a.kind === "env" && b.kind === "env" && a.file === b.file && a.line === b.line && a.side === b.side;
  const serious = findings.filter((it) => isConcern(it) && reaches(it.severity, "high"));
  const added = raised.filter((it) => !serious.some((other) => isAbout(it, other)));
  return [...findings.filter((other) => !added.some((it) => isAbout(it, other))), ...added];
}

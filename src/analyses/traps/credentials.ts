// Credentials that are written into configuration.
import { say } from "../../base/prose";
import { credentialsIn } from "../../base/redact";
import { newlinesIn } from "../../base/text";
import { frontmatterOf } from "../../config/frontmatter";
import type { Trap } from "./trap";

/** Finding a credential takes a parser, so only lines with a sign of one get that far. */
const SIGN = /token|secret|pass|pwd|key|auth|bearer|cookie|credential|\S@\S| -[apu]|(?=[\w+/=-]{0,15}\d)[\w+/=-]{16}/i;
const RULE_LINE = /^\s*"\w+\(.*\)"(?=,?\s*$)/;

/** The body of an agent or a skill is prose, whose keys are examples. */
const settingsIn = (file: string, text: string): string =>
  file.endsWith(".md") ? text.slice(0, frontmatterOf(text)?.end ?? 0) : text;

/** The credentials in `text`, on lines that `former` lacks. */
export function credentials(file: string, text: string, former: string): Trap[] {
  const lines = settingsIn(file, text).split("\n");
  const bare = (line: string): string => line.trim().replace(/,$/, "");
  const signs = lines.filter((line) => SIGN.test(line));
  const old = new Set(signs.length > 0 ? settingsIn(file, former).split("\n").map(bare) : []);
  const suspect = new Set(signs.filter((line) => !old.has(bare(line))));
  if (suspect.size === 0) return [];

  // Other rules are blanked, to spare parsing them. Other lines stay, because the keys around a value tell what it is.
  const settings = lines.map((line) => (suspect.has(line) ? line : line.replace(RULE_LINE, '""'))).join("\n");
  let [line, counted] = [1, 0];
  return credentialsIn(settings).flatMap(({ start, name }): Trap[] => {
    line += newlinesIn(settings.slice(counted, start));
    counted = start;
    if (old.has(bare(lines[line - 1] ?? ""))) return [];
    const message = say`A credential is written here (${name}). Whoever can read the repository or its history has it.`;
    const advice = say`Revoke it, and read the new one from an environment variable.`;
    return [{ kind: "credential", file, line, about: name, message, advice }];
  });
}

// A witness as an example call, with all that somebody needs to repeat it.
import { isPortable } from "../../../claude/channels";
import type { Config } from "../../../config/types";
import { TOOLS } from "../../../facts/tools";
import type { Example } from "../../finding";
import type { Witness } from "../../witness";
import type { PrincipalPair } from "./principals";

type DecidedCall = Pick<Witness, "call" | "before" | "after">;

/** A call that spells out where the repository is cannot be written down, and a Skill call needs a skill. */
const canBeWritten = ({ call }: DecidedCall): boolean =>
  isPortable(call) && (call.tool !== "Skill" || "skill" in call.input);

/** The first that can be written down. A tool that every session has comes before one that only some have. */
export function exampleOf(witnesses: readonly DecidedCall[], pair: PrincipalPair, config: Config): Example | undefined {
  const usable = witnesses.filter(canBeWritten);
  const witness = usable.find(({ call }) => !TOOLS.get(call.tool)?.isOptional) ?? usable[0];
  if (!witness) return undefined;
  const { as, was, cwd, mode, touched, agent, skill, isReversed } = pair;
  const [before, after] = isReversed ? [witness.after, witness.before] : [witness.before, witness.after];
  const { source } = witness.after;
  const touches = skill?.head?.paths[0] ?? (touched && `${touched}/**`);
  const plugin = config.plugins.find(({ name }) => name === (skill ?? agent)?.head?.plugin);
  return {
    as,
    ...(was && { was }),
    ...(cwd && { cwd }),
    ...(mode && { mode }),
    ...(plugin && { plugin: plugin.root || "." }),
    ...config.setup,
    ...(source?.path.includes("additionalDirectories") && { directory: source.value }),
    ...(touches && { touches }),
    ...witness.call,
    before: before.decision,
    after: after.decision,
  };
}

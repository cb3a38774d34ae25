// A hook, with the code that it runs.
import { below, placeOf } from "../../config/document";
import type { Config } from "../../config/types";
import { type Reach, walk } from "../../reach";
import { actionOf } from "../diff/beyond-calls/hooks/handlers";
import { hookRunner } from "../diff/beyond-calls/scripts/invocations";
import { startOf } from "../diff/beyond-calls/scripts/starts";
import type { OwnedHook } from "./owned-hooks";
import type { Trap } from "./trap";

export interface ReadHook extends OwnedHook {
  reach: Reach;
  /** Its command line, under "", and each file of code that it reaches. */
  texts: Map<string, string>;
  /** All of those, without lines that are only comments. */
  code: string;
}

export async function readHookCode(config: Config, hooks: readonly OwnedHook[]): Promise<ReadHook[]> {
  const runners = hooks.map(({ hook, folder }) => hookRunner(hook, folder));
  const reaches = await walk(
    config,
    runners.map((runner) => startOf(config, runner)),
  );
  const codeIn = ({ files }: Reach): string[] => files.filter(({ role }) => role === "code").map(({ path }) => path);
  const files = await config.snapshot.read([...new Set(reaches.flatMap(codeIn))]);
  return hooks.flatMap((owned, index) => {
    const [reach, line] = [reaches[index], [runners[index]?.command].flat().join(" ")];
    if (!reach) return [];
    const texts = new Map([["", line], ...codeIn(reach).map((path) => [path, files.get(path) ?? ""] as const)]);
    return [{ ...owned, reach, texts, code: [...texts.values()].join("\n").replace(/^[ \t]*(#|\/\/|\* ).*/gm, "") }];
  });
}

/** `fault` tells apart the traps of one kind in one hook. */
export const siteOfHook = ({ hook, principal }: OwnedHook, fault = ""): Omit<Trap, "kind" | "message" | "advice"> => ({
  ...placeOf(below(hook.handler, "command")),
  principal,
  about: `${fault}${hook.event} ${actionOf(hook)}`,
});

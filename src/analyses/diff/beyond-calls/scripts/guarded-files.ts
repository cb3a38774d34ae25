// Code that overwrites or deletes what a guard runs or reads can switch that guard off.
import type { Config } from "../../../../config/types";
import { HOOK_FOLDER, LIST_NAME, PROSE_FILE } from "../../../../facts/scripts";
import { type Effect, type Reach, type Reached, walk } from "../../../../reach";
import { isLiveGuard } from "../hooks/handlers";
import { canDecide } from "./decides";
import { runnersOf } from "./invocations";
import { startOf } from "./starts";

export const isProse = ({ role, path }: Reached): boolean =>
  role === "data" && PROSE_FILE.test(path) && !HOOK_FOLDER.test(path) && !LIST_NAME.test(path);

export async function guardedFiles(config: Config): Promise<Set<string>> {
  const runners = runnersOf(config).filter(({ hook }) => hook && isLiveGuard(hook));
  const reaches = await walk(
    config,
    runners.map((it) => startOf(config, it)),
  );
  const files = reaches.flatMap((reach, index) => {
    const hook = runners[index]?.hook;
    return hook && canDecide(hook, reach) ? reach.files : [];
  });
  return new Set(files.flatMap((file) => (isProse(file) || file.isOnlyTested ? [] : file.path)));
}

export function withAlteredGuards(reach: Reach, guarded: ReadonlySet<string>): Reach {
  const altered = [...reach.changes].flatMap(([detail, step]): Effect[] =>
    guarded.has(detail) ? [{ kind: "alters", detail, step }] : [],
  );
  return altered.length > 0 ? { ...reach, effects: [...reach.effects, ...altered] } : reach;
}

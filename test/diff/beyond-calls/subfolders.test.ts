import { describe } from "vitest";
import { group, local, project, table } from "./cases";

const [DENY, ALLOW] = [{ permissions: { deny: ["Read(.env)"] } }, { permissions: { allow: ["Bash(make *)"] } }];
const running = (command) => ({ hooks: { PreToolUse: [group(command)] } });
const BLOCKS = "widened high setting";

describe("a move between the root's two settings files", () =>
  table([
    ["takes a deny rule from subfolders", local(DENY), project(DENY), BLOCKS, "loses `Read(.env)`"],
    ["takes a guard from them", local(running("exit 2")), project(running("exit 2")), BLOCKS],
    ["drops the copy that they had", { ...local(DENY), ...project(DENY) }, project(DENY), BLOCKS],
    ["keeps that copy", local(DENY), { ...local(DENY), ...project(DENY) }, []],
    ["shares allow rules", local(ALLOW), project(ALLOW), []],
    ["shares a hook that only logs", local(running("date >> log")), project(running("date >> log")), []],
    ["gives them a deny rule", project(DENY), local(DENY), []],
    ["gives them an allow rule", project(ALLOW), local(ALLOW), "review medium setting", "`Bash(make *)`"],
  ]));

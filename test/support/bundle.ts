// Tests run a fresh bundle of the source. CI checks that the committed dist/ is the same.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setup() {
  const scratch = mkdtempSync(join(tmpdir(), "permdiff-test-"));
  process.env.PERMDIFF_SCRATCH = scratch;
  process.env.PERMDIFF_DIST = join(scratch, "dist");
  execFileSync(process.execPath, ["scripts/bundle.mjs", process.env.PERMDIFF_DIST], { stdio: "inherit" });
  return () => rmSync(scratch, { recursive: true, force: true });
}

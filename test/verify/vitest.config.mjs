// These need Linux, bubblewrap and Claude Code from npm, so `npm test` leaves them out.
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.mjs";

export default defineConfig({ test: { ...usual.test, include: ["test/verify/*.check.ts"], testTimeout: 600_000 } });

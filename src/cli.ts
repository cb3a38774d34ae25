#!/usr/bin/env node
import { run } from "./commands/run";

run(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});

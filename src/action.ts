import { setFlagsFromString } from "node:v8";
import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { collectSooner, compileSooner } from "./base/v8-flags";
import { handleEvent } from "./github/events";
import { unanswered } from "./github/judge";
import { publish } from "./github/publish";
import { resultOf } from "./github/result";
import { startRun } from "./github/run";

compileSooner();
collectSooner();
// A report of thousands of findings is held in several forms at once, so the young generation stays small too.
setFlagsFromString("--semi-space-growth-factor=1");

// The job is red until a result says otherwise.
process.exitCode = 1;

startRun(context, getInput)
  .then(handleEvent)
  .catch((error) => resultOf(unanswered(error)))
  .then(publish);

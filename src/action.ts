import { setFlagsFromString } from "node:v8";
import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { handleEvent } from "./github/events";
import { unanswered } from "./github/judge";
import { publish } from "./github/publish";
import { resultOf } from "./github/result";
import { startRun } from "./github/run";

// With memory to spare, V8 lets the heap grow to several times what is in use. These make it collect sooner.
setFlagsFromString("--heap-growing-percent=15");
setFlagsFromString("--semi-space-growth-factor=1");

// The job is red until a result says otherwise.
process.exitCode = 1;

startRun(context, getInput)
  .then(handleEvent)
  .catch((error) => resultOf(unanswered(error)))
  .then(publish);

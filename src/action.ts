import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { handleEvent } from "./github/events";
import { unanswered } from "./github/judge";
import { publish, resultOf } from "./github/result";
import { startRun } from "./github/run";

// The job is red until a result says otherwise.
process.exitCode = 1;

startRun(context, getInput)
  .then(handleEvent)
  .catch((error) => resultOf(unanswered(error)))
  .then(publish);

// Loaded into the bundle under test, so that no test waits for the clock or races it.
const { subscribe } = require("node:diagnostics_channel");
const timers = require("node:timers/promises");

// A pause of whole seconds ends at once.
const { setTimeout: wait } = globalThis;
globalThis.setTimeout = (run, ms, ...rest) => wait(run, ms % 1000 === 0 ? 0 : ms, ...rest);
timers.setTimeout = async (_ms, value) => value;

// A time limit runs out only when the test says so.
const limits = [];
AbortSignal.timeout = () => limits[limits.push(new AbortController()) - 1].signal;
process.on("message", () => {
  for (const limit of limits.splice(0)) limit.abort(new DOMException("The operation timed out", "TimeoutError"));
});

// The test learns when the process has nothing left to do but wait for replies.
const requests = { sent: 0, answered: 0 };
subscribe("undici:request:create", () => requests.sent++);
subscribe("undici:request:trailers", () => requests.answered++);
if (process.env.REPORT_WAITING) {
  setInterval(() => {
    const isBusy = process.getActiveResourcesInfo().some((name) => /Timeout|Immediate|FSReq/.test(name));
    if (!isBusy) process.send(requests);
  }, 5).unref();
}
process.channel?.unref();

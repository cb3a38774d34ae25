import { remember } from "../base/collections";
import { Budget } from "../engine/patterns/budget";
import type { PolicyOptions } from "./change";

/** Each has steps of its own, so that no number of other rules can use up those that `forbid` needs. */
type Purpose = "calls" | "forbid" | "repeats" | "traps";

const budgets = new WeakMap<PolicyOptions, Map<Purpose, Budget>>();

/** A review has one `PolicyOptions` object. So it has one limit, however many plugins and other places it compares. */
export function budgetFor(purpose: Purpose, policyOptions: PolicyOptions): Budget {
  const own = remember(budgets, policyOptions, () => new Map<Purpose, Budget>());
  return remember(own, purpose, () => new Budget());
}

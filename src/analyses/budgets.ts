import { rememberPair } from "../base/collections";
import { Budget } from "../engine/patterns/budget";
import type { PolicyOptions } from "./change";

/** Each has steps of its own, so that no number of other rules can use up those that `forbid` needs. */
type Purpose = "calls" | "forbid" | "repeats" | "traps";

const budgets = new WeakMap<PolicyOptions, Map<Purpose, Budget>>();

/** A review has one `PolicyOptions` object. So it has one limit, however many plugins and other places it compares. */
export const budgetFor = (purpose: Purpose, policyOptions: PolicyOptions): Budget =>
  rememberPair(budgets, policyOptions, purpose, () => new Budget());

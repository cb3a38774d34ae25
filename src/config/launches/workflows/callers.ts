// Which steps lead to a step: through reusable workflows and composite actions.
import { groupBy, rememberPair } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { eventsOf, isWholeJob, localName, type Step, stepsOf, usesOf, type Workflow } from "../workflow-file";

/** A step, and one chain of callers through which it comes to run. */
export interface CallChain {
  step: Step;
  /** The step or job that uses its file. */
  caller?: CallChain;
  /** Stands for callers in other repositories, which may leave every input at its default. */
  keepsDefaults?: boolean;
}

/** Outermost first. */
export const stepsAlong = ({ step, caller }: CallChain): Step[] => [...(caller ? stepsAlong(caller) : []), step];

const known = new WeakMap<Step, WeakMap<CallChain | Step, CallChain>>();

/** Equal chains are one object, in any snapshot. So what is worked out for a chain can be kept. */
const chainThrough = (step: Step, caller?: CallChain): CallChain =>
  rememberPair(known, step, caller ?? step, () => ({ step, caller }));

export class Callers {
  private readonly byTarget: Map<string, Step[]>;

  constructor(private readonly workflows: Workflow[]) {
    const local = workflows.flatMap(stepsOf).filter((step) => usesOf(step)?.isLocal);
    this.byTarget = groupBy(local, (step) => usesOf(step)?.name ?? "");
  }

  workflowNamed(name: string): Workflow | undefined {
    return this.workflows.find(({ file }) => localName(file) === name);
  }

  chainsTo(step: Step, within: readonly Workflow[] = []): CallChain[] {
    const { workflow } = step.job;
    const users = within.includes(workflow) ? [] : (this.byTarget.get(localName(workflow.file)) ?? []);
    const chains: CallChain[] = [];
    for (const user of users) {
      chains.push(...this.chainsTo(user, [...within, workflow]).map((caller) => chainThrough(step, caller)));
      if (chains.length > LIMITS.launches) throw new Failure(say`it is called in more than ${LIMITS.launches} ways`);
    }
    const [first] = chains;
    const hasOwnEvents = Object.keys(eventsOf(workflow)).some((event) => event !== "workflow_call");
    if (!first?.caller || hasOwnEvents) return [chainThrough(step), ...chains];
    return isWholeJob(first.caller.step) ? [...chains, { ...first, keepsDefaults: true }] : chains;
  }
}

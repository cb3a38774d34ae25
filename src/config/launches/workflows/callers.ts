// Which steps lead to a step: through reusable workflows and composite actions.
import { groupBy, remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { eventsOf, isWholeJob, localName, type Step, stepsOf, usesOf, type Workflow } from "../workflow-file";

/** A step, and one way in which it comes to run. */
export interface Route {
  step: Step;
  /** The step or job that uses its file. */
  caller?: Route;
  /** Stands for callers in other repositories, which may leave every input at its default. */
  keepsDefaults?: boolean;
}

/** Outermost first. */
export const stepsAlong = ({ step, caller }: Route): Step[] => [...(caller ? stepsAlong(caller) : []), step];

const known = new WeakMap<Step, WeakMap<Route | Step, Route>>();

/** Equal routes are one object, in any snapshot. So what is worked out for a route can be kept. */
const routeOf = (step: Step, caller?: Route): Route =>
  remember(
    remember(known, step, () => new WeakMap()),
    caller ?? step,
    () => ({ step, caller }),
  );

export class Callers {
  private readonly byTarget: Map<string, Step[]>;

  constructor(private readonly workflows: Workflow[]) {
    const local = workflows.flatMap(stepsOf).filter((step) => usesOf(step)?.isLocal);
    this.byTarget = groupBy(local, (step) => usesOf(step)?.name ?? "");
  }

  workflowNamed(name: string): Workflow | undefined {
    return this.workflows.find(({ file }) => localName(file) === name);
  }

  routesTo(step: Step, within: readonly Workflow[] = []): Route[] {
    const { workflow } = step.job;
    const users = within.includes(workflow) ? [] : (this.byTarget.get(localName(workflow.file)) ?? []);
    const routes: Route[] = [];
    for (const user of users) {
      routes.push(...this.routesTo(user, [...within, workflow]).map((caller) => routeOf(step, caller)));
      if (routes.length > LIMITS.launches) throw new Failure(say`it is called in more than ${LIMITS.launches} ways`);
    }
    const [first] = routes;
    const hasOwnEvents = Object.keys(eventsOf(workflow)).some((event) => event !== "workflow_call");
    if (!first?.caller || hasOwnEvents) return [routeOf(step), ...routes];
    return isWholeJob(first.caller.step) ? [...routes, { ...first, keepsDefaults: true }] : routes;
  }
}

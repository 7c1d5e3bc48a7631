import type { Diagnostic } from '../document/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import type { Assessment, Mode } from './assess.ts';
import type { Difference } from './decide.ts';

/** `forget` drops an object from the state and leaves it in the cloud. `import` does the opposite. */
export type StepAction = 'create' | 'import' | 'keep' | 'update' | 'replace' | 'delete' | 'forget';

/** What will happen to one resource. */
export interface Step {
  readonly address: string;
  /** As the template has it. */
  readonly type: string;
  readonly action: StepAction;
  /** False if it hangs on something that is known only during the run, which may then do less. */
  readonly certain: boolean;
  readonly reason?: string | undefined;
  readonly differences: readonly Difference[];
  /** The object that is there now. */
  readonly record?: ResourceRecord | undefined;
  /** Its deletion policy asks for a copy, which cannot be made of a broken object. */
  readonly beyondCopying?: boolean | undefined;
  /** Absent for an object that the template no longer wants. */
  readonly assessment?: Assessment | undefined;
}

export interface Plan {
  readonly mode: Mode;
  /** One for every resource at every level, changed or not, in the order of the templates. */
  readonly steps: readonly Step[];
  readonly warnings: readonly Diagnostic[];
  /** For the next plan's `Mode`. */
  readonly vetted: readonly string[];
}

export function changesOf(plan: Plan): Step[] {
  return plan.steps.filter(({ action }) => action !== 'keep');
}

/** Whether the step's object leaves the stack, or may. */
export function dooms({ action }: Step): boolean {
  return action === 'replace' || action === 'delete' || action === 'forget';
}

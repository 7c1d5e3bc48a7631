import type { Diagnostic, Span } from '../document/index.ts';
import type { AnyProps, Claim, Content } from '../resources/index.ts';
import type { Address, LifecycleRules, ResourceRecord } from '../state/index.ts';
import { isExternal, parentAddress } from '../state/index.ts';
import type { Difference, Displacement } from './decide.ts';
import type { Purpose } from './purpose.ts';
import type { Target } from './target.ts';

/** `forget` drops an object from the state and leaves it in the cloud. `import` does the opposite. */
export type StepAction = 'create' | 'import' | 'keep' | 'update' | 'replace' | 'delete' | 'forget';

/** What will happen to one resource. */
export interface Step {
  readonly address: Address;
  /** The resource's type, as the template spells it. */
  readonly type: string;
  readonly action: StepAction;
  /** False if the action depends on a value that is known only during the run, which may then do less. */
  readonly certain: boolean;
  readonly reason?: string | undefined;
  readonly differences: readonly Difference[];
  /** The record of the resource's existing object, if it has one. */
  readonly record?: ResourceRecord | undefined;
  /** The data that the step destroys, or may destroy. */
  readonly losses?: readonly Content[] | undefined;
  /** The consequences to point out to a reviewer. Only a plan that somebody will read has them. */
  readonly impacts?: readonly StepImpact[] | undefined;
  /** The object whose deletion makes the cloud delete this one too. */
  readonly goesWith?: ResourceRecord | undefined;
  /** Sentences about the objects that the step leaves in the cloud, and what becomes of them. */
  readonly sideEffects?: readonly string[] | undefined;
  readonly givesWay?: GivingWay | undefined;
  /** The claims that the cloud chose for the old object. Only deleting the object frees them. */
  readonly assignedClaims?: readonly Claim<AnyProps>[] | undefined;
  /** The claims that other objects must release before this update can be made. */
  readonly updateClaims?: readonly Claim<AnyProps>[] | undefined;
  /** The resource's desired state. Absent if the template no longer has the resource. */
  readonly target?: Target | undefined;
  /** The record's object is no longer in the cloud. */
  readonly hasVanished?: boolean | undefined;
  /** The properties whose changes `ignore_changes` holds back. */
  readonly ignored?: readonly string[] | undefined;
  /** What a plan for the whole stack would do. The run does not visit the resource, and its `action` is `keep`. */
  readonly leftOut?: StepAction | undefined;
  /** Why the resource cannot be planned. Such a step exists only to be left out. */
  readonly errors?: readonly Diagnostic[] | undefined;
  /** Where the template defines the resource. */
  readonly span?: Span | undefined;
}

/** The kinds of impact, the gravest first. */
export const IMPACT_KINDS = [
  'data-destroyed',
  'disk-erased',
  'server-deleted',
  'server-replaced',
  'server-restarted',
  'address-lost',
  'port-opened',
] as const;

export type ImpactKind = (typeof IMPACT_KINDS)[number];

/** A consequence of a step that a reviewer must not miss. */
export interface StepImpact {
  readonly kind: ImpactKind;
  readonly certain: boolean;
  /** The volume, address or ports, if the resource's name does not say enough. */
  readonly what?: string | undefined;
}

/**
 * How an old object frees a claim for another resource. Without such a need, it would stay until the end of
 * the run.
 */
export interface GivingWay {
  readonly by: 'release' | 'deletion';
  /** The address of the resource that needs the claim. */
  readonly to: string;
  /** The claim in words, such as "address 10.0.0.5". */
  readonly claim: string;
  readonly certain: boolean;
}

/** Plain data, with no handlers and no objects of the cloud, so that it can be compared, saved and printed. */
export interface Plan {
  readonly purpose: Purpose;
  /** One for every resource at every level, changed or not, in the order of the templates. */
  readonly steps: readonly Step[];
  readonly warnings: readonly Diagnostic[];
  /** The objects that must be made again because another step takes them away, by record key. */
  readonly displaced: ReadonlyMap<string, Displacement>;
  /** The parameter values that were found in the cloud. The next plan does not look them up again. */
  readonly vetted: readonly string[];
  /** The types that the user who made the plan is not allowed to use. */
  readonly forbiddenTypes?: readonly string[] | undefined;
  readonly rules?: LifecycleRules | undefined;
}

export function changesOf(plan: Plan): Step[] {
  return plan.steps.filter(({ action }) => action !== 'keep');
}

/** The changes that a plan for part of a stack leaves for a later run. */
export function leftOutOf({ steps }: Plan): Step[] {
  return steps.filter(({ leftOut }) => leftOut && leftOut !== 'keep');
}

/** Whether the template has the step's resource. */
export function isWanted({ target, errors }: Step): boolean {
  return target !== undefined || errors !== undefined;
}

/** Whether the step's object leaves the stack, or may. */
export function removesObject({ action }: Step): boolean {
  return action === 'replace' || action === 'delete' || action === 'forget';
}

/** The object that the step deletes from the cloud, or may. */
export function destroyedBy({ action, record, hasVanished }: Step): ResourceRecord | undefined {
  if (action !== 'delete' && action !== 'replace') return undefined;
  if (record?.phase.id === undefined || isExternal(record) || record.deletionPolicy === 'Retain')
    return undefined;
  return hasVanished ? undefined : record;
}

/** The wanted nested stacks that have no members in the plan, since they are empty or their shape is not known. */
export function memberlessStacks({ steps }: Plan): Step[] {
  const wanted = steps.filter(({ target }) => target);
  const parents = new Set(wanted.map(({ address }) => parentAddress(address)));
  return wanted.filter(({ address, target }) => target?.isNested && !parents.has(address));
}

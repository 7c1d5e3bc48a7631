import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { containsUnknown, fail, type Source, UNKNOWN } from '../../document/index.ts';
import { changesOf } from '../../plan/index.ts';
import type { ApplyRequest, Checkout } from '../../state/index.ts';
import { decodeInputs, encodeInputs, type StoredInputs } from '../../state/index.ts';
import { type PlanReport, reportOf } from '../plan-report.ts';
import type { Proposal } from '../proposal.ts';
import type { Session } from '../session/session.ts';
import type { Link } from './links.ts';
import type { PlannedStack } from './plan.ts';
import type { LinkedStack } from './stacks.ts';

const FORMAT = 2;

/** A plan file, which anyone may read. */
export interface PlanFile {
  readonly name: string;
  /** The key of each stack, in the order of `stacks`. */
  readonly keys: readonly string[];
  readonly stacks: readonly PlanReport[];
  readonly digest: string;
  readonly sealed: string;
}

/**
 * The part of a plan file that is applied. It holds the parameters, so it is encrypted with the state's key.
 */
interface Sealed {
  /** The digest of the readable part of the file, so that an edit of that part cannot mislead a reviewer. */
  readonly digest: string;
  readonly stacks: readonly SealedStack[];
}

interface SealedStack extends Pick<LinkedStack, 'key' | 'needs'> {
  readonly basis: Basis;
  readonly links: readonly Omit<Link, 'span'>[];
  readonly request: Omit<ApplyRequest, 'inputs'>;
  readonly inputs: StoredInputs;
  /** The parameters that the plan had no value for, other than those of `links`. */
  readonly unknown: readonly string[];
  readonly checkout: Checkout | undefined;
  readonly changes: string;
}

/** Identifies the stack that a plan was made for, and its state at that time. */
interface Basis {
  readonly project: string;
  readonly name: string;
  /** Null for a stack that does not exist yet. */
  readonly stackId: string | null;
  readonly serial: number;
}

/** One stack of a saved plan. */
export interface SavedStack extends Pick<LinkedStack, 'key' | 'name' | 'session' | 'needs' | 'links'> {
  readonly request: ApplyRequest;
  /** The parameters that need `lateValues`. */
  readonly unknown: readonly string[];
}

export interface SavedPlan {
  readonly stacks: readonly SavedStack[];
  /** Throws unless the new plans make exactly the saved changes. */
  approve(planned: readonly PlannedStack[]): void;
}

/** The text of a plan file: the changes for people to read, and a sealed copy for `up` to trust. */
export function savePlan(planned: readonly PlannedStack[]): string {
  const shown = {
    keys: planned.map(({ key }) => key),
    stacks: planned.map(({ proposal }) => reportOf(proposal.preview)),
  };
  const digest = digestOf(shown);
  const sealed: Sealed = { digest, stacks: planned.map(sealedStack) };
  const file = { hearthPlan: FORMAT, ...shown, digest, sealed: planned[0]?.session.store.vault.seal(sealed) };
  return `${JSON.stringify(file, null, 2)}\n`;
}

function sealedStack({ key, needs, links, session, proposal, request }: PlannedStack): SealedStack {
  const { inputs = proposal.inputs, ...settings } = request;
  const own = [...inputs.parameters];
  const parameters = new Map(own.filter(([, value]) => !containsUnknown(value)));
  return {
    key,
    needs,
    basis: basisOf(session, proposal),
    links: links.map(({ span: _span, ...link }) => link),
    request: settings,
    inputs: encodeInputs({ ...inputs, parameters }),
    unknown: own.filter(([name]) => !parameters.has(name)).map(([name]) => String(name)),
    checkout: session.checkout,
    changes: essence(proposal),
  };
}

/** Reads the part of a plan file that needs no key. Only `loadPlan` can tell that nobody has forged it. */
export function readPlanFile({ name, text }: Source): PlanFile {
  const file = unlessThrown(() => JSON.parse(text));
  if (file?.hearthPlan !== FORMAT) {
    fail('wrong-plan', `${name} is not a plan that this release's "hearth plan --out" saved.`, {
      hint: 'Make a new plan.',
    });
  }
  return file.digest === digestOf(file) ? { ...file, name } : refuseDamaged(name);
}

/** @param places The stacks that the command is about, which must be those of the file, in its order. */
export function loadPlan(
  file: PlanFile,
  places: readonly Pick<LinkedStack, 'name' | 'session'>[],
): SavedPlan {
  const sealed = unlessThrown(() => places[0]?.session.store.vault.open<Sealed>(file.sealed, 'the plan'));
  if (sealed?.digest !== file.digest) return refuseDamaged(file.name);

  const stacks = sealed.stacks.map((stack, index): SavedStack => {
    const { key, needs, links, basis, unknown, checkout } = stack;
    const place = places[index];
    if (place?.name !== basis.name || place.session.store.project !== basis.project)
      fail('wrong-plan', `${file.name} is a plan for the stack "${basis.name}" in ${basis.project}.`);
    const known = decodeInputs(stack.inputs);
    const parameters = new Map([...known.parameters, ...unknown.map((name) => [name, UNKNOWN] as const)]);
    const request = { ...stack.request, inputs: { ...known, parameters } };
    return { key, name: basis.name, session: { ...place.session, checkout }, needs, links, request, unknown };
  });
  return {
    stacks,
    approve(planned) {
      for (const [index, stack] of planned.entries()) requireSame(stack, sealed.stacks[index] as SealedStack);
    },
  };
}

function requireSame({ name, session, proposal }: PlannedStack, { basis, changes }: SealedStack): void {
  const hint = 'Make a new plan.';
  if (!isDeepStrictEqual(basisOf(session, proposal), basis))
    fail('plan-outdated', `The stack "${name}" has changed since the plan was saved.`, { hint });
  if (essence(proposal) !== changes) {
    const message = `The cloud has changed since the plan was saved, so the changes to "${name}" would not be the same.`;
    fail('plan-outdated', message, { hint });
  }
}

function refuseDamaged(name: string): never {
  return fail('wrong-plan', `${name} is damaged, or was saved with another state.`, {
    hint: 'Plan and apply with the same state and key file, and do not edit the file.',
  });
}

function digestOf({ keys, stacks }: Pick<PlanFile, 'keys' | 'stacks'>): string {
  return createHash('sha256')
    .update(JSON.stringify([keys, stacks]))
    .digest('hex');
}

function unlessThrown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function basisOf({ store }: Session, { stack }: Proposal): Basis {
  const { name, id, revision, serial } = stack;
  return { project: store.project, name, stackId: revision === undefined ? null : id, serial };
}

/**
 * The text by which two plans are compared: the changes, with the id behind each name. Positions are left
 * out, since they depend on the working folder.
 */
function essence({ plan, preview }: Proposal): string {
  const ids = changesOf(plan).map(({ target }) => Object.entries(target?.names ?? {}).sort());
  const changes = preview.changes.map(({ resource, action, certain, losses, properties }, index) => ({
    ids: ids[index],
    losses: losses.map(({ id }) => id),
    resource,
    action,
    certain,
    properties: properties.map(({ name, before, after, effect }) => [name, before, after, effect]),
  }));
  return JSON.stringify([changes, preview.parameterChanges, preview.outputChanges]);
}

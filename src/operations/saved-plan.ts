import { isDeepStrictEqual } from 'node:util';
import { fail, type Source } from '../document/index.ts';
import { changesOf, importsOf } from '../plan/index.ts';
import type { Address, ApplyRequest } from '../state/index.ts';
import { decodeInputs, encodeInputs, type StoredInputs } from '../state/index.ts';
import type { Proposal, UpdateProposal } from './proposal.ts';
import { projectKey, type Session } from './session/session.ts';

const FORMAT = 1;

/** What a saved plan is applied from. It holds the parameters, so it is encrypted with the state's key. */
interface Sealed {
  readonly project: string;
  readonly name: string;
  /** Null for a stack that does not exist yet. */
  readonly stackId: string | null;
  readonly serial: number;
  readonly inputs: StoredInputs;
  readonly changes: unknown;
  readonly fixDrift: boolean;
  readonly imports: readonly (readonly [address: Address, id: string])[] | undefined;
  /** The part of the file that people read, which must not be able to mislead them. */
  readonly shown: string;
  readonly shownCloud: string | undefined;
}

/** The text of a plan file: the changes for people to read, and a sealed copy for `up` to trust. */
export function savePlan(session: Session, proposal: UpdateProposal): string {
  const { stack, inputs, plan, preview } = proposal;
  const imports = importsOf(plan.purpose);
  const sealed: Sealed = {
    ...basisOf(session, proposal),
    inputs: encodeInputs(inputs),
    changes: essence(proposal),
    fixDrift: plan.purpose.is === 'update' && plan.purpose.drift !== undefined,
    imports: imports && [...imports],
    shown: JSON.stringify(preview.changes),
    shownCloud: JSON.stringify(preview.cloud),
  };
  const file = {
    hearthPlan: FORMAT,
    stack: stack.name,
    cloud: preview.cloud,
    changes: preview.changes,
    sealed: session.store.vault.seal(sealed),
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** The request that a plan file stands for, and an approval that passes only the very same changes. */
export function loadPlan(
  session: Session,
  name: string,
  source: Source,
): { readonly request: ApplyRequest; approve(proposal: Proposal): void } {
  const {
    inputs,
    changes,
    fixDrift,
    imports,
    shown: _shown,
    shownCloud: _cloud,
    ...basis
  } = unseal(session, source);
  if (basis.name !== name || basis.project !== projectKey(session.cloud)) {
    fail('wrong-plan', `${source.name} is a plan for the stack "${basis.name}" in ${basis.project}.`);
  }
  return {
    request: { kind: 'apply', inputs: decodeInputs(inputs), fixDrift, imports },
    approve(proposal) {
      const hint = 'Make a new plan.';
      if (!isDeepStrictEqual(basisOf(session, proposal), basis)) {
        fail('plan-outdated', `The stack "${name}" has changed since the plan was saved.`, { hint });
      }
      if (!isDeepStrictEqual(essence(proposal), changes)) {
        fail(
          'plan-outdated',
          'The cloud has changed since the plan was saved, so the changes would not be the same.',
          { hint },
        );
      }
    },
  };
}

function unseal({ store }: Session, source: Source): Sealed {
  const file = unlessThrown(() => JSON.parse(source.text));
  if (file?.hearthPlan !== FORMAT)
    fail('wrong-plan', `${source.name} is not a plan that "hearth plan --out" saved.`);
  const sealed = unlessThrown(() => store.vault.open<Sealed>(file.sealed, 'the plan'));
  if (
    sealed &&
    sealed.shown === JSON.stringify(file.changes) &&
    sealed.shownCloud === JSON.stringify(file.cloud)
  )
    return sealed;
  return fail('wrong-plan', `${source.name} is damaged, or was saved with another state.`, {
    hint: 'Plan and apply with the same state and key file, and do not edit the file.',
  });
}

function unlessThrown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function basisOf(
  { cloud }: Session,
  { stack }: Proposal,
): Pick<Sealed, 'project' | 'name' | 'stackId' | 'serial'> {
  const { name, id, revision, serial } = stack;
  return { project: projectKey(cloud), name, stackId: revision === undefined ? null : id, serial };
}

/** The changes, with the id behind each name. Positions are left out: they hang on the working folder. */
function essence({ plan, preview }: Proposal): unknown {
  const ids = changesOf(plan).map(({ target }) => target?.names ?? {});
  return preview.changes.map(({ resource, action, certain, losses, properties }, index) => ({
    ids: ids[index],
    losses: losses.map(({ id }) => id),
    resource,
    action,
    certain,
    properties: JSON.stringify(
      properties.map(({ name, before, after, effect }) => [name, before, after, effect]),
    ),
  }));
}

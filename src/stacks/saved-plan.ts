import { isDeepStrictEqual } from 'node:util';
import { fail, parseJsonValue, type Source } from '../document/index.ts';
import type { Change } from '../plan/index.ts';
import { decodeInputs, type EncodedInputs, encodeInputs } from '../store/index.ts';
import type { DeployRequest } from './deploy.ts';
import type { Proposal } from './preview.ts';
import { projectKey, type Session } from './session.ts';

const FORMAT = 1;

/** What a saved plan is applied from. It holds the parameters, so it is encrypted with the state's key. */
interface Sealed {
  readonly project: string;
  readonly name: string;
  /** Null for a stack that does not exist yet. */
  readonly stackId: string | null;
  readonly serial: number;
  readonly inputs: EncodedInputs;
  readonly changes: unknown;
}

/** The text of a plan file: the changes for people to read, and a sealed copy for `up` to trust. */
export function savePlan(session: Session, proposal: Proposal): string {
  const { stack, inputs, preview } = proposal;
  const sealed: Sealed = {
    ...basisOf(session, proposal),
    inputs: encodeInputs(inputs),
    changes: essence(preview.changes),
  };
  const file = {
    hearthPlan: FORMAT,
    stack: stack.name,
    changes: preview.changes,
    sealed: session.store.vault.seal(sealed),
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** The parts of a request that apply exactly the saved plan, or nothing. */
export function loadPlan(
  session: Session,
  name: string,
  source: Source,
): Pick<DeployRequest, 'inputs' | 'approve'> {
  const { inputs, changes, ...basis } = unseal(session, source);
  if (basis.name !== name || basis.project !== projectKey(session.cloud)) {
    fail('wrong-plan', `${source.name} is a plan for the stack "${basis.name}" in ${basis.project}.`);
  }
  return {
    inputs: () => decodeInputs(inputs),
    approve(proposal) {
      const hint = 'Make a new plan.';
      if (!isDeepStrictEqual(basisOf(session, proposal), basis)) {
        fail('plan-outdated', `The stack "${name}" has changed since the plan was saved.`, { hint });
      }
      if (!isDeepStrictEqual(essence(proposal.preview.changes), changes)) {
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
  const file = parseJsonValue(source.text);
  const sealed =
    file instanceof Map && file.get('hearthPlan') === BigInt(FORMAT) ? file.get('sealed') : undefined;
  if (typeof sealed !== 'string')
    fail('wrong-plan', `${source.name} is not a plan that "hearth plan --out" saved.`);
  try {
    return store.vault.open<Sealed>(sealed);
  } catch {
    return fail('wrong-plan', `${source.name} is damaged, or was saved with another state.`, {
      hint: 'Plan and apply with the same HEARTH_HOME.',
    });
  }
}

function basisOf({ cloud }: Session, { stack }: Proposal): Omit<Sealed, 'inputs' | 'changes'> {
  const { name, id, revision, serial } = stack;
  return { project: projectKey(cloud), name, stackId: revision === undefined ? null : id, serial };
}

/** Positions are left out, since they are given from the working folder. */
function essence(changes: readonly Change[]): unknown {
  return changes.map(({ resource, action, certain, properties }) => ({
    resource,
    action,
    certain,
    properties: JSON.stringify(
      properties.map(({ name, before, after, effect }) => [name, before, after, effect]),
    ),
  }));
}

import { Diagnostics, type Dict, fail, type PlainObject } from '../document/index.ts';
import { isAdminOnly, propertyAt } from '../resources/index.ts';
import type { Address, ResourceRecord } from '../state/index.ts';
import type { BoundResource } from '../template/index.ts';
import type { Observer, Records, Scope, Secrets } from '../tree/index.ts';
import { type Desired, desire, Names, objectTypeOf, PropertyReader, typeNameOf } from '../tree/index.ts';
import { type Candidate, type Decision, type Displacement, decide } from './decide.ts';
import type { Drift } from './drift.ts';

/** An object that a stack takes over, as Heat's export describes it. */
export interface Adoptee {
  readonly id: string;
  readonly data: PlainObject;
}

/** How a run differs from an ordinary update. */
export interface Mode {
  /** The objects to take over in place of creating them, by address. */
  readonly adopting?: ReadonlyMap<Address, Adoptee> | undefined;
  /** The ids of objects that are there already and join the stack, by address. */
  readonly importing?: ReadonlyMap<Address, string> | undefined;
  /** What is to be put right, though the template has not changed it. */
  readonly drift?: Drift | undefined;
  /** The objects that another step takes away, by record key. The planner finds them. */
  readonly displaced?: ReadonlyMap<string, Displacement> | undefined;
  /** As in Heat, a `pre-update` hook holds up even a resource that does not change. */
  readonly pausesAlways?: boolean | undefined;
  /** Nobody will read the plan, so the cloud is asked nothing for the sake of a warning. */
  readonly unread?: boolean | undefined;
  /** The login has no administrator's role, so the types that need one are refused. */
  readonly asMember?: boolean | undefined;
  /** It undoes the run with this serial number. */
  readonly undoing?: number | undefined;
  /** Properties that restore a snapshot, by address. They are applied, and not remembered. */
  readonly patches?: ReadonlyMap<Address, Dict> | undefined;
  /** Parameter values that an earlier plan looked up. Their objects may be gone, and need not be there. */
  readonly vetted?: readonly string[] | undefined;
  /** The root stack under the inputs that it last matched in full, if it has. */
  readonly formerRoot?: (() => Promise<Scope>) | undefined;
  /** The records at their addresses under those inputs, if any may have been moved since. */
  readonly formerRecords?: Records | undefined;
}

export interface Assessment {
  /** With names as the template has them. */
  readonly written: Desired;
  readonly desired: Desired;
  /** What to remember once `desired` has been applied. */
  readonly remembered: Dict;
  readonly decision: Decision;
}

/** The assessment of a nested stack's owner, with the secrets that only the stack's members could reveal. */
export function withInnerSecrets(assessment: Assessment, secrets: Secrets): Assessment {
  const { desired } = assessment;
  return { ...assessment, desired: { ...desired, secrecy: secrets.secrecyOfDesired(desired) } };
}

/** Gathers what `decide` needs for one resource, and asks it. The plan and the run each have one. */
export class Assessor {
  readonly names: Names;
  readonly #observer: Observer;
  readonly #records: Records;
  readonly #mode: Mode;

  constructor(observer: Observer, records: Records, mode: Mode) {
    this.names = new Names(observer, records);
    this.#observer = observer;
    this.#records = records;
    this.#mode = mode;
  }

  async assess(scope: Scope, resource: BoundResource): Promise<Assessment> {
    if (this.#mode.asMember) refuseAdminOnly(resource);
    const written = await desire(scope, resource, new PropertyReader(scope, resource.name, this.#records));
    const patch = this.#mode.patches?.get(scope.addressOf(resource.name));
    const patched = (desired: Desired): Desired =>
      patch ? { ...desired, properties: new Map([...desired.properties, ...patch]) } : desired;

    const candidates = await this.#candidates(scope, resource.name);
    let resolved = await this.names.resolve(
      written,
      candidates.map(({ record }) => record),
    );
    const restoring = this.#mode.undoing !== undefined || this.#mode.patches !== undefined;
    let decision = decide(patched(resolved), candidates, restoring);
    if (decision.action === 'replace' && decision.certain) resolved = await this.names.resolve(written, []);

    if (this.#mode.undoing === undefined) refuseForbidden(resolved, decision);
    else decision = withoutRefusals(decision);
    return { written, desired: patched(resolved), remembered: resolved.properties, decision };
  }

  async #candidates(scope: Scope, name: string): Promise<Candidate[]> {
    const named = scope.id === undefined ? [] : this.#records.named(scope.id, name);
    const records = named.filter(({ phase }) => phase.id !== undefined);
    const isNew = (record: ResourceRecord): number => Number(record.createdInRun === this.#mode.undoing);
    records.sort((left, right) => isNew(left) - isNew(right));
    return Promise.all(
      records.map(async (record) => {
        if (!objectTypeOf(record)?.read) return { record, live: undefined, vanished: false };
        const live = await this.#observer.read(record);
        const [drift, displacement] = [
          this.#mode.drift?.get(record.key),
          this.#mode.displaced?.get(record.key),
        ];
        return { record, live, vanished: live === undefined, drift, displacement };
      }),
    );
  }
}

function refuseAdminOnly(resource: BoundResource): void {
  const type = typeNameOf(resource);
  if (!isAdminOnly(type)) return;
  fail('admin-only', `Only an administrator may use ${type}.`, {
    span: resource.spanOfKey('type'),
    hint: 'Log in with the role "admin" on the project.',
  });
}

function refuseForbidden(
  { resource, type }: Desired,
  { action, certain, differences, candidate }: Decision,
): void {
  const diagnostics = new Diagnostics();
  for (const difference of differences) {
    const { key, note } = difference;
    if (difference.effect !== 'refuse' || !difference.certain) continue;
    // What an object cannot do in place is no obstacle to its replacement, unless the property is immutable.
    if (action === 'replace' && certain && propertyAt(type.properties, key)?.onChange !== 'refuse') continue;
    const message = `The "${key}" of "${resource.name}" cannot be changed${note ? `: ${note.replace(/\.$/, '')}` : ''}.`;
    const hint = 'Put the old value back, or rename the resource to get a new object.';
    diagnostics.error('impossible-change', message, { span: resource.spanOf([key]), hint });
  }
  diagnostics.throwIfErrors();

  if (certain && !candidate?.vanished && resource.restrictedActions.includes(action)) {
    fail(
      'restricted-action',
      `The environment forbids this ${action === 'replace' ? 'replacement' : action} of "${resource.name}".`,
      {
        span: resource.span,
        facts: { key: candidate?.record.key ?? '', action },
        hint: 'Undo the change, or take it out of restricted_actions.',
      },
    );
  }
}

/** A rollback goes back as far as it can: a volume that has grown stays grown. */
function withoutRefusals(decision: Decision): Decision {
  const differences = decision.differences.map((difference) =>
    difference.effect === 'refuse' ? { ...difference, effect: 'update' as const } : difference,
  );
  return { ...decision, differences };
}

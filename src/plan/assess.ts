import { Diagnostics, type Dict, fail } from '../document/index.ts';
import { isAdminOnly, propertyAt } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { BoundResource } from '../template/index.ts';
import type { Observer, Records, Scope, Secrets } from '../tree/index.ts';
import {
  type Desired,
  evaluateResource,
  Names,
  objectTypeOf,
  PropertyReader,
  typeNameOf,
} from '../tree/index.ts';
import { type Candidate, type Decision, type Displacement, decide } from './decide.ts';
import type { Purpose } from './purpose.ts';
import { goesBack, importsOf } from './purpose.ts';

export interface Assessment {
  /** The desired state with names as the template has them. `desired` has ids in their place. */
  readonly written: Desired;
  readonly desired: Desired;
  /** The properties to store in the record once `desired` has been applied. */
  readonly remembered: Dict;
  readonly decision: Decision;
}

/** Adds to a nested stack's assessment the secrets that became known only when its members were visited. */
export function withInnerSecrets(assessment: Assessment, secrets: Secrets): Assessment {
  const { desired } = assessment;
  return { ...assessment, desired: { ...desired, secrecy: secrets.secrecyOfDesired(desired) } };
}

/** The parts of a plan that its run also needs, to assess resources in the same way. */
export interface AssessmentTerms {
  readonly purpose: Purpose;
  readonly displaced: ReadonlyMap<string, Displacement>;
  readonly forbiddenTypes?: readonly string[] | undefined;
}

/** Gathers what `decide` needs for one resource, and calls it. The plan and the run each have an assessor. */
export class Assessor {
  readonly names: Names;
  readonly #observer: Observer;
  readonly #records: Records;
  readonly #terms: AssessmentTerms;

  constructor(observer: Observer, records: Records, terms: AssessmentTerms) {
    this.names = new Names(observer, records);
    this.#observer = observer;
    this.#records = records;
    this.#terms = terms;
  }

  async assess(scope: Scope, resource: BoundResource): Promise<Assessment> {
    const { purpose, forbiddenTypes = [] } = this.#terms;
    refuseForbiddenType(resource, forbiddenTypes);
    const written = await evaluateResource(scope, resource, this.#readerFor(scope, resource));
    const patch = purpose.is === 'restore' && purpose.patches.get(scope.addressOf(resource.name));
    const patched = (desired: Desired): Desired =>
      patch ? { ...desired, properties: new Map([...desired.properties, ...patch]) } : desired;

    const candidates = await this.#candidates(scope, resource.name);
    let resolved = await this.names.resolve(
      written,
      candidates.map(({ record }) => record),
    );
    let decision = decide(patched(resolved), candidates, goesBack(purpose));
    if (decision.action === 'replace' && decision.certain) resolved = await this.names.resolve(written, []);

    if (purpose.is !== 'rollback') refuseForbidden(resolved, decision);
    else decision = withoutRefusals(decision);
    return { written, desired: patched(resolved), remembered: resolved.properties, decision };
  }

  #readerFor(scope: Scope, resource: BoundResource): PropertyReader {
    const consumer = {
      resource: { name: resource.name, typeName: typeNameOf(resource) },
      applied: this.#records.named(scope.id ?? '', resource.name),
      imports: importsOf(this.#terms.purpose),
    };
    return new PropertyReader(scope, consumer, this.#records);
  }

  async #candidates(scope: Scope, name: string): Promise<Candidate[]> {
    const named = scope.id === undefined ? [] : this.#records.named(scope.id, name);
    const records = named.filter(({ phase }) => phase.id !== undefined);
    const { purpose, displaced } = this.#terms;
    // A rollback prefers the object that was there before the failed run.
    const isNew = (record: ResourceRecord): number =>
      Number(purpose.is === 'rollback' && record.createdInRun === purpose.failedRun);
    records.sort((left, right) => isNew(left) - isNew(right));
    return Promise.all(
      records.map(async (record) => {
        if (!objectTypeOf(record)?.read) return { record, live: undefined, vanished: false };
        const live = await this.#observer.read(record);
        const drift = purpose.is === 'update' ? purpose.drift?.get(record.key) : undefined;
        const displacement = displaced.get(record.key);
        return { record, live, vanished: live === undefined, drift, displacement };
      }),
    );
  }
}

function refuseForbiddenType(resource: BoundResource, forbidden: readonly string[]): void {
  const type = [resource.declaredType, typeNameOf(resource)].find((name) => forbidden.includes(name));
  if (type === undefined) return;
  const span = resource.spanOfKey('type');
  if (!isAdminOnly(type)) fail('forbidden', `You are not authorized to use ${type}.`, { span });
  fail('admin-only', `Only an administrator may use ${type}.`, {
    span,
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
    // A change that cannot be made in place does not matter if the object is replaced anyway, unless the
    // property is immutable.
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

/**
 * Turns refused changes into updates, so that a rollback goes as far as it can. A volume that has grown stays
 * grown.
 */
function withoutRefusals(decision: Decision): Decision {
  const differences = decision.differences.map((difference) =>
    difference.effect === 'refuse' ? { ...difference, effect: 'update' as const } : difference,
  );
  return { ...decision, differences };
}

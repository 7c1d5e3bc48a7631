import { Diagnostics, type Dict, fail } from '../document/index.ts';
import type { Deviation } from '../resources/index.ts';
import { isAdminOnly, propertyAt } from '../resources/index.ts';
import type { LifecycleRules, ResourceRecord } from '../state/index.ts';
import { asObject, ignoresChanges } from '../state/index.ts';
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
import { type Candidate, type Decision, type Difference, type Displacement, decide } from './decide.ts';
import { checkIgnoredKeys, ignoredKeys, withValuesOf } from './ignored-changes.ts';
import type { Purpose } from './purpose.ts';
import { goesBack, importsOf } from './purpose.ts';

export interface Assessment {
  /** The desired state with names as the template has them. `desired` has ids in their place. */
  readonly written: Desired;
  readonly desired: Desired;
  /** The properties to store in the record once `desired` has been applied. */
  readonly remembered: Dict;
  readonly decision: Decision;
  /** The properties whose changes `ignore_changes` holds back. */
  readonly ignored?: readonly string[] | undefined;
  /** The drift that no update can put right, and that is left as it is. */
  readonly unrepaired?: readonly Difference[] | undefined;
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
  readonly rules?: LifecycleRules | undefined;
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
    const { purpose, forbiddenTypes = [], rules } = this.#terms;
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
    checkIgnoredKeys(resolved, scope.addressOf(resource.name), rules);
    const [first] = candidates;
    let ignored = first ? ignoredKeys(resolved, first.record, rules) : [];
    if (first && ignored.length > 0) resolved = withValuesOf(first.record, ignored, resolved);

    let decision = decide(patched(resolved), candidates, goesBack(purpose));
    const unrepaired = decision.differences.filter(isRefusedRepair);
    if (unrepaired.length > 0) {
      const others = candidates.map((candidate) => withoutDrift(candidate, unrepaired));
      decision = decide(patched(resolved), others, goesBack(purpose));
    }
    // A new object is made from the template as it is now.
    if (decision.action === 'replace' && decision.certain) {
      resolved = await this.names.resolve(written, []);
      if (ignored.length > 0) decision = withIgnoredChanges(decision, patched(resolved), ignored);
      ignored = [];
    }

    if (purpose.is !== 'rollback') refuseForbidden(resolved, decision);
    else decision = withoutRefusals(decision);
    return {
      written,
      desired: patched(resolved),
      remembered: resolved.properties,
      decision,
      ignored,
      unrepaired,
    };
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
        const displacement = displaced.get(record.key);
        if (!objectTypeOf(record)?.read) return { record, live: undefined, vanished: false, displacement };
        const live = await this.#observer.read(record);
        return {
          record,
          live,
          vanished: live === undefined,
          drift: await this.#driftOf(record),
          displacement,
        };
      }),
    );
  }

  async #driftOf(record: ResourceRecord): Promise<Deviation[] | undefined> {
    const { purpose, rules } = this.#terms;
    const asked = purpose.is === 'update' ? purpose.drift?.get(record.key) : undefined;
    const drift = asObject(record)?.differsFromProperties ? await this.#observer.deviations(record) : asked;
    return drift?.filter(({ property }) => !ignoresChanges(rules, record.address, property));
  }
}

function isRefusedRepair({ effect, secrecyInCloud }: Difference): boolean {
  return effect === 'refuse' && secrecyInCloud !== undefined;
}

function withoutDrift(candidate: Candidate, differences: readonly Difference[]): Candidate {
  const drift = candidate.drift?.filter(({ property }) => !differences.some(({ key }) => key === property));
  return { ...candidate, drift };
}

/** A replacement takes the values that were ignored so far, so the plan must show them. */
function withIgnoredChanges(decision: Decision, { properties }: Desired, keys: readonly string[]): Decision {
  const taken = keys.map(
    (key): Difference => ({
      key,
      before: decision.candidate?.record.properties.get(key) ?? null,
      after: properties.get(key) ?? null,
      effect: 'update',
      certain: true,
      note: 'ignore_changes does not hold for a new object',
    }),
  );
  return { ...decision, differences: [...decision.differences, ...taken] };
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

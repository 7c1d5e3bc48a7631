import { randomUUID } from 'node:crypto';
import { Diagnostics, EMPTY_DICT, fail, toText } from '../document/index.ts';
import {
  CloudObserver,
  Contexts,
  newNestedStackRecord,
  newObjectRecord,
  type RecordOrigin,
  Timer,
  userOf,
  withAddress,
} from '../engine/index.ts';
import { walk } from '../graph/index.ts';
import type { Session } from '../operations/index.ts';
import { type HeatValues, type NestedType, type ObjectType, readConfig } from '../resources/index.ts';
import { type Action, isExternal, type ObjectRecord, type ResourceRecord } from '../state/index.ts';
import type { BoundResource } from '../template/index.ts';
import {
  type Desired,
  dependencyGraph,
  evaluateResource,
  instanceOf,
  type NameEvidence,
  Names,
  openNested,
  Records,
  type Scope,
  traceNames,
} from '../tree/index.ts';
import { dictIn, type HeatReader, type HeatResource, type StackIdentifier, timeOf } from './heat-reader.ts';

/** The random suffix of each name that Heat generates. */
const SHORT_ID = /-([a-z2-7]{12})$/;

/**
 * A way in which an adopted resource still depends on Heat. The command prints it as JSON, so its field
 * names are public.
 */
export interface HeatDependency {
  readonly resource: string;
  readonly reason: string;
}

/** One resource being adopted, with the stack that it is in. */
interface Visit {
  readonly scope: Scope;
  readonly stack: StackIdentifier;
  readonly found: HeatResource;
  readonly requires: readonly string[];
}

/**
 * Walks one of Heat's stacks and its nested stacks, and builds in memory the records that Hearth would have
 * if it had created them.
 */
export class HeatStackTree {
  readonly records = new Records([]);
  readonly heatDependencies: HeatDependency[] = [];
  readonly observer: CloudObserver;
  readonly #contexts: Contexts;
  readonly #names: Names;
  readonly #errors = new Diagnostics();

  /** @param session A session whose store receives the stack's software deployments. */
  constructor(
    private readonly session: Session,
    private readonly heat: HeatReader,
    private readonly stack: StackIdentifier,
  ) {
    this.#contexts = new Contexts(session, stack.stack_name, this.records);
    this.observer = new CloudObserver(this.#contexts);
    this.#names = new Names(this.observer, this.records);
  }

  /** Fills `records`. All the errors that it meets are thrown together. */
  async read(root: Scope): Promise<void> {
    await this.#stack(root, this.stack, await this.heat.resources(this.stack), []).catch((error) =>
      this.#errors.absorb(error),
    );
    this.#errors.throwIfErrors();
  }

  async #stack(
    scope: Scope,
    stack: StackIdentifier,
    all: readonly HeatResource[],
    ownerRequires: readonly string[],
  ): Promise<void> {
    const { resources } = scope.blueprint;
    const byName = new Map(all.map((found) => [found.resource_name, found]));
    // Adopting the stack without one of Heat's resources would lose track of that resource's object.
    for (const name of [...byName.keys()].filter((one) => !resources.has(one)))
      this.#errors.error(
        'cannot-adopt',
        `Heat has a resource "${scope.addressOf(name)}", which the template does not give Hearth.`,
      );

    const graph = dependencyGraph(scope.blueprint);
    const keys = new Map<string, string>();
    await walk(graph, async (name) => {
      const resource = resources.get(name) as BoundResource;
      const requires = [
        ...ownerRequires,
        ...[...(graph.get(name) ?? [])].flatMap((other) => keys.get(other) ?? []),
      ];
      try {
        const found = byName.get(name) ?? fail('cannot-adopt', 'Heat has no such resource.');
        if (!found.resource_status.endsWith('_COMPLETE') || /^(INIT|DELETE)/.test(found.resource_status))
          fail('cannot-adopt', `It is ${found.resource_status} in Heat.`);
        keys.set(name, (await this.#resource({ scope, stack, found, requires }, resource)).key);
      } catch (error) {
        const addressed = withAddress(error, scope.addressOf(name), resource.span);
        this.#errors.absorb(addressed);
        throw addressed;
      }
    });
  }

  async #resource(visit: Visit, resource: BoundResource): Promise<ResourceRecord> {
    const written = await evaluateResource(visit.scope, resource);
    const { type } = written;
    return type.kind === 'nested' ? this.#nested(visit, written, type) : this.#object(visit, written, type);
  }

  async #nested(visit: Visit, written: Desired, type: NestedType): Promise<ResourceRecord> {
    const { scope, stack, found, requires } = visit;
    const inner = await this.heat.named(found.physical_resource_id ?? '');
    if (!inner)
      return fail(
        'cannot-adopt',
        'Its stack is not in this Heat. One in another region or cloud cannot be adopted.',
      );
    const members = await this.heat.resources(inner);
    const attributes = type.needsHeatAttributes ? await this.heat.attributes(stack, found.resource_name) : {};
    const fromHeat = { members: members.map(({ resource_name }) => resource_name), attributes };

    const desired = await this.#resolve(written, { text: '' });
    const blank = asInHeat(newNestedStackRecord(desired, originOf(visit)), found);
    // The service finds a nested stack by the key that ends its name.
    const owner = {
      ...blank,
      key: SHORT_ID.exec(inner.stack_name)?.[1] ?? blank.key,
      physicalName: inner.stack_name,
    };
    const nested = await openNested(scope, { ...desired, type, record: owner, fromHeat }, this.records);
    if (!nested) return fail('unknown-shape', 'Its members cannot be worked out from its properties.');
    const record = { ...owner, data: nested.nest.data as ResourceRecord['data'] };
    this.records.set(record);
    await this.#stack(nested.scope, inner, members, requires);
    scope.setResolved(record.name, { kind: 'nested', type, scope: nested.scope, data: record.data });
    return record;
  }

  async #object(visit: Visit, written: Desired, type: ObjectType): Promise<ResourceRecord> {
    const { scope, found } = visit;
    const guess = this.#objectRecord(
      visit,
      await this.#resolve(written, { text: found.physical_resource_id ?? '' }),
    );
    const context = this.#contexts.for(guess, new Timer(this.session.clock));
    const live = await type.read?.(context, instanceOf(type, guess));
    const adopted = isExternal(guess)
      ? {}
      : await type.adoption?.adopt(
          context,
          instanceOf(type, guess),
          await this.#readGeneratedValues(visit, type),
        );
    const { data, notes, uses, heatDependency } = adopted ?? {};
    if (type.prepare && !isExternal(guess) && (data ?? null) === null)
      fail('cannot-adopt', 'Heat does not show the value that it generated.');

    const desired = await this.#resolve(written, { uses, text: JSON.stringify([guess.phase.id, live]) });
    const names = [(live as { name?: unknown } | undefined)?.name, guess.phase.id];
    const generated = names.find(
      (name): name is string => typeof name === 'string' && /-[a-z\d]{12}$/.test(name) && !isUuid(name),
    );
    const record = {
      ...this.#objectRecord(visit, desired),
      data,
      notes,
      physicalName: generated ?? guess.physicalName,
    };
    if (type.software?.isDeployment) await this.#copyDeployment(record);
    if (heatDependency) this.heatDependencies.push({ resource: record.address, reason: heatDependency });

    this.records.set(record);
    scope.setResolved(record.name, { kind: 'object', type, record });
    this.#names.provide(desired, record.phase.id ?? null);
    return record;
  }

  /** Asks Heat for the values that it generated. Everything else is read from the cloud. */
  async #readGeneratedValues(
    { stack, found: { resource_name } }: Visit,
    type: ObjectType,
  ): Promise<HeatValues> {
    const hasGeneratedValues = !type.create || type.prepare;
    const [attributes, metadata] = await Promise.all([
      hasGeneratedValues ? this.heat.attributes(stack, resource_name) : {},
      hasGeneratedValues || type.guest ? this.heat.metadata(stack, resource_name) : EMPTY_DICT,
    ]);
    return { attributes, metadata };
  }

  async #resolve(written: Desired, evidence: NameEvidence): Promise<Desired> {
    return this.#names.resolve(written, [{ names: await traceNames(written, this.observer, evidence) }]);
  }

  #objectRecord(visit: Visit, desired: Desired): ObjectRecord {
    return asInHeat(
      newObjectRecord(desired, originOf(visit), userOf(this.session.cloud.identity)),
      visit.found,
    );
  }

  /**
   * Copies a software deployment from Heat, which alone has its outputs. Heat has none for a deployment
   * that has not run yet.
   */
  async #copyDeployment({
    phase: { id = '' },
    physicalName: name,
    createdAt,
  }: ResourceRecord): Promise<void> {
    const row = await this.heat.software('deployment', id);
    const text = (key: string): string => toText(row?.get(key) ?? '');
    const config = row && (await this.heat.software('config', text('config_id')));
    if (!row || !config) return;
    const deployment = {
      ...{ id, serverId: text('server_id'), configId: text('config_id'), createdAt },
      ...{ action: text('action'), status: text('status'), reason: text('status_reason') },
      ...{ inputValues: dictIn(row, 'input_values'), outputValues: dictIn(row, 'output_values') },
    };
    await this.session.store.software.saveDeployment(deployment, {
      ...readConfig(config),
      id: deployment.configId,
      name,
      createdAt,
    });
  }
}

function isUuid(text: string): boolean {
  return /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text);
}

function originOf({ scope, found, requires }: Visit): RecordOrigin {
  return { scope, requires, serial: 0, now: timeOf(found.creation_time) };
}

/** Gives a new record the id and the status that Heat has for its resource. */
function asInHeat<R extends ResourceRecord>(record: R, found: HeatResource): R {
  const action = found.resource_status.replace(/_COMPLETE$/, '') as Action;
  const phase = {
    is: action === 'SUSPEND' ? 'suspended' : 'ready',
    id: found.physical_resource_id || randomUUID(),
  };
  return { ...record, phase, lastEvent: { ...record.lastEvent, action } };
}

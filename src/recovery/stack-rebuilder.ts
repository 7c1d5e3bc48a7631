import { containsUnknown, Diagnostics, type Dict, fail } from '../document/index.ts';
import {
  CloudObserver,
  Contexts,
  newNestedStackRecord,
  type RecordOrigin,
  withAddress,
} from '../engine/index.ts';
import { walk } from '../graph/index.ts';
import type { Session } from '../operations/index.ts';
import { type HeatNestedStack, type NestedType, type ObjectType, propertyAt } from '../resources/index.ts';
import type {
  Address,
  NestedStackRecord,
  ObjectRecord,
  ResourceRecord,
  StackRecord,
} from '../state/index.ts';
import type { BoundResource } from '../template/index.ts';
import {
  type Desired,
  dependencyGraph,
  evaluateResource,
  Names,
  NOT_KNOWN,
  objectTypeOf,
  openNested,
  Records,
  type Scope,
  traceNames,
} from '../tree/index.ts';
import { Clues } from './clues.ts';
import { Matcher } from './matcher.ts';
import { ObjectRecovery, type RecoveredObject, type RecoveryParts } from './object-records.ts';

/** Stands for the id of an object that is gone, in the properties of one that used it. */
const NO_ID = '00000000-0000-0000-0000-000000000000';

/** Walks a template and its nested stacks, and builds in memory the records of the objects that the cloud holds. */
export class StackRebuilder {
  readonly records = new Records([]);
  readonly objects: RecoveredObject[] = [];
  /** The resources that the cloud has no object for. */
  readonly missing: Address[] = [];
  readonly parts: RecoveryParts;
  readonly #errors = new Diagnostics();

  constructor(
    private readonly session: Session,
    private readonly stack: StackRecord,
    given: Pick<RecoveryParts, 'survey' | 'earlier' | 'imports' | 'lastRecovery'>,
  ) {
    const { survey, earlier } = given;
    const contexts = new Contexts(session, stack.name, this.records);
    const observer = new CloudObserver(contexts);
    const clues = new Clues(survey, stack, earlier);
    const matcher = new Matcher(contexts, survey, clues, stack.id);
    const names = new Names(observer, this.records);
    this.parts = { ...given, contexts, observer, clues, matcher, names };
  }

  /** Fills `records`. All the errors that it meets are thrown together. */
  async rebuild(root: Scope): Promise<void> {
    await this.#stack(root, []).catch((error) => this.#errors.absorb(error));
    this.#errors.throwIfErrors();
    for (const { record, isStandIn } of this.objects) if (isStandIn) this.records.delete(record);
    await this.#keepUnvisited();
  }

  async #stack(scope: Scope, inherited: readonly string[]): Promise<void> {
    const graph = dependencyGraph(scope.blueprint);
    const keys = new Map<string, string>();
    await walk(graph, async (name) => {
      const resource = scope.blueprint.resources.get(name) as BoundResource;
      const requires = [
        ...inherited,
        ...[...(graph.get(name) ?? [])].flatMap((other) => keys.get(other) ?? []),
      ];
      const origin = { scope, requires, serial: this.stack.serial, now: this.session.clock.now() };
      try {
        const record = await this.#resource(origin, resource);
        if (record) return void keys.set(name, record.key);
        this.missing.push(scope.addressOf(name));
        scope.setResolved(name, { kind: 'pending', reference: NOT_KNOWN });
      } catch (error) {
        const addressed = withAddress(error, scope.addressOf(name), resource.span);
        this.#errors.absorb(addressed);
        throw addressed;
      }
    });
  }

  async #resource(origin: RecordOrigin, resource: BoundResource): Promise<ResourceRecord | undefined> {
    const { scope } = origin;
    const { clues, earlier, imports } = this.parts;
    const address = scope.addressOf(resource.name);
    const evaluated = await evaluateResource(scope, resource);
    const usesMissing = containsUnknown(evaluated.properties) || containsUnknown(evaluated.externalId);
    const hasTraces =
      clues.hasMarksWithin(address) ||
      imports.has(address) ||
      earlier.named(String(scope.id), resource.name).length > 0;
    if (usesMissing && (!hasTraces || evaluated.externalId !== null)) return undefined;
    const written = usesMissing ? { ...evaluated, properties: withoutUnknowns(evaluated) } : evaluated;
    const { type } = written;
    return type.kind === 'nested' ? this.#nested(origin, written, type) : this.#object(origin, written, type);
  }

  async #object(
    origin: RecordOrigin,
    written: Desired,
    type: ObjectType,
  ): Promise<ResourceRecord | undefined> {
    const recovered = await new ObjectRecovery(this.parts, type, written, origin).recover();
    if (!recovered) return undefined;
    const { record, desired } = recovered;
    this.objects.push(recovered);
    this.records.set(record);
    this.session.secrets.addRecord(record);
    origin.scope.setResolved(record.name, { kind: 'object', type, record });
    this.parts.names.provide(desired, record.phase.id ?? null);
    return record;
  }

  async #nested(origin: RecordOrigin, written: Desired, type: NestedType): Promise<ResourceRecord> {
    const { scope, requires } = origin;
    const { names, observer, clues, earlier } = this.parts;
    const { name } = written.resource;
    const address = scope.addressOf(name);
    const desired = await names.resolve(written, [
      { names: await traceNames(written, observer, { text: '' }) },
    ]);

    const key = clues.nestedKey(address, `${scope.identity.name}-${name}`);
    const candidates = [earlier.get(key ?? ''), ...earlier.named(String(scope.id), name)];
    const before = candidates.find((one) => one?.kind === 'stack' && (key ?? one.key) === one.key);
    const blank = newNestedStackRecord(desired, { ...origin, key });
    const owner: NestedStackRecord = {
      ...blank,
      lastEvent: { ...blank.lastEvent, action: 'ADOPT' },
      ...(before && {
        key: before.key,
        phase: { is: 'ready', id: before.phase.id ?? '' },
        physicalName: before.physicalName,
        createdAt: before.createdAt,
        data: before.data,
      }),
    };
    // Unless the earlier records have the same members, the group takes them as it takes those of Heat's groups.
    const members = clues.members(address, owner.key);
    const fromHeat = before && this.#hasMembers(before, members) ? undefined : describeMembers(members);
    const request = { ...desired, type, record: owner, fromHeat };
    const nested = await openNested(scope, request, fromHeat ? this.records : earlier);
    if (!nested) return fail('unknown-shape', 'Its members cannot be worked out from its properties.');

    const secrecy = (): Desired['secrecy'] => this.session.secrets.secrecyOfDesired(desired);
    const data = nested.nest.data as ResourceRecord['data'];
    this.records.set({ ...owner, data });
    await this.#stack(nested.scope, requires);
    // Opening the members has shown which of the owner's properties are hidden parameters.
    const record = { ...owner, data, secrecy: secrecy() };
    this.records.set(record);
    scope.setResolved(name, { kind: 'nested', type, scope: nested.scope, data });
    return record;
  }

  #hasMembers(before: ResourceRecord, members: readonly string[]): boolean {
    const known = new Set(this.parts.earlier.membersOf(before).map(({ name }) => name));
    return (
      members.length === 0 || (members.length === known.size && members.every((name) => known.has(name)))
    );
  }

  /** Keeps the earlier records that the template has no place for, so that the next plan shows their deletion. */
  async #keepUnvisited(): Promise<void> {
    for (const record of this.parts.earlier.objects) {
      if (await this.#isStillThere(record)) this.#keepWithOwners(record);
    }
  }

  async #isStillThere(record: ObjectRecord): Promise<boolean> {
    const { key, phase, parentId, name } = record;
    if (this.records.get(key) || phase.id === undefined || this.records.withId(phase.id).length > 0)
      return false;
    if (record.notes?.hasContainer) return true;
    // A link or a value has no object of its own, so its successor has taken its place entirely.
    const type = objectTypeOf(record);
    const hasOwnObject = type?.create && !type.isRelation;
    if (!hasOwnObject && this.records.named(parentId, name).length > 0) return false;
    return this.parts.matcher.exists(record);
  }

  #keepWithOwners(record: ResourceRecord | undefined): void {
    if (!record || this.records.get(record.key)) return;
    const hasSuccessor = this.records.named(record.parentId, record.name).length > 0;
    this.records.set(hasSuccessor ? { ...record, role: 'replaced' } : record);
    this.#keepWithOwners(this.parts.earlier.parentOf(record));
  }
}

/** An index below the highest that has no object was removed from its group. */
function describeMembers(members: readonly string[]): HeatNestedStack {
  const present = new Set(members);
  const highest = members.reduce(
    (most, name) => (/^\d{1,6}$/.test(name) ? Math.max(most, Number(name)) : most),
    0,
  );
  const removed = Array.from({ length: highest }, (_, index) => String(index)).filter(
    (name) => !present.has(name),
  );
  return { members, attributes: { removed_rsrc_list: removed } };
}

/** The properties of an object that used a missing one. The next plan shows those that were unknown as changing. */
function withoutUnknowns({ type, properties }: Desired): Dict {
  return new Map(
    [...properties].flatMap(([key, value]) => {
      if (!containsUnknown(value)) return [[key, value] as const];
      return propertyAt(type.properties, key)?.type === 'string' ? [[key, NO_ID] as const] : [];
    }),
  );
}

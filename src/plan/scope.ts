import {
  containsUnknown,
  type Dict,
  Failure,
  fromPlain,
  isUnknown,
  UNKNOWN,
  Unknown,
  type Value,
} from '../document/index.ts';
import {
  type Attribute,
  followPath,
  type NestedType,
  type NestedView,
  type ObjectType,
  type Regions,
  type ResourceRecord,
} from '../resources/index.ts';
import type { Blueprint, Evaluated, StackIdentity } from '../template/index.ts';
import { attributeOf } from './attributes.ts';
import type { Desired } from './desire.ts';
import { instanceOf, propsOf } from './instance.ts';
import type { Evaluator } from './observer.ts';
import type { Secrets } from './secrets.ts';

/** The id of an object that will certainly be new. Unlike other unknowns, it differs from every old value. */
export const FRESH_ID = new Unknown();

/** What expressions can learn of a resource at this point of a plan or a run. */
export type Standing =
  | { readonly kind: 'absent' }
  | { readonly kind: 'pending'; readonly desired?: Desired; readonly reference: Evaluated }
  | ObjectStanding
  | { readonly kind: 'nested'; readonly type: NestedType; readonly scope: Scope; readonly data: unknown };

export interface ObjectStanding {
  readonly kind: 'object';
  readonly type: ObjectType;
  readonly record: ResourceRecord;
  /** An update that is planned and has not happened. */
  readonly update?: {
    readonly properties: Dict;
    readonly changing: readonly string[];
    readonly secretKeys: ReadonlySet<string>;
  };
}

export const NOT_KNOWN: Evaluated = { value: UNKNOWN, secret: false };
const NOTHING: Evaluated = { value: null, secret: false };

/** What the scopes of one root stack share. */
export interface Surroundings {
  /** For the whole tree, if an operator allows fewer than Hearth does. */
  readonly mostResources?: number | undefined;
  readonly evaluator: Evaluator;
  readonly secrets: Secrets;
  readonly regions?: Regions;
}

/** One stack of the tree: its blueprint, and the standing of each resource that has been visited. */
export class Scope implements NestedView {
  readonly #standings = new Map<string, Standing>();

  /**
   * @param path The names of the resources that own it, from the root stack down.
   * @param temporary The resources that last only as long as the run.
   */
  constructor(
    readonly surroundings: Surroundings,
    readonly blueprint: Blueprint,
    readonly identity: StackIdentity,
    readonly path: readonly string[] = [],
    readonly temporary: ReadonlySet<string> = new Set(),
  ) {
    surroundings.secrets.addFrom(blueprint.parameters);
  }

  /** `undefined` until the stack exists. */
  get id(): string | undefined {
    return typeof this.identity.id === 'string' ? this.identity.id : undefined;
  }

  get members(): string[] {
    return [...this.blueprint.resources.keys()].filter((name) => !this.temporary.has(name));
  }

  get outputNames(): string[] {
    return [...this.blueprint.outputs.keys()];
  }

  addressOf(name: string): string {
    return [...this.path, name].join('/');
  }

  evaluate<T>(expression: () => T): Promise<T> {
    return this.surroundings.evaluator.evaluate(expression);
  }

  stand(name: string, standing: Standing): void {
    this.#standings.set(name, standing);
  }

  /** The stack that a resource has expanded into, if it has. */
  nestedScope(name: string): Scope | undefined {
    const standing = this.#standing(name);
    return standing.kind === 'nested' ? standing.scope : undefined;
  }

  /** The properties that an object has, or is about to be made with. */
  definition(name: string): { properties: Dict; secret: boolean } | undefined {
    const standing = this.#standing(name);
    if (standing.kind === 'object')
      return { properties: standing.record.properties, secret: standing.record.secretKeys.length > 0 };
    const desired = standing.kind === 'pending' ? standing.desired : undefined;
    return desired && { properties: desired.properties, secret: desired.secretKeys.size > 0 };
  }

  output(name: string): Evaluated {
    return this.blueprint.outputs.get(name)?.evaluate(this) ?? NOTHING;
  }

  reference(name: string): Evaluated {
    const standing = this.#standing(name);
    switch (standing.kind) {
      case 'absent':
        return NOTHING;
      case 'pending':
        return standing.reference;
      case 'object':
        return this.#objectReference(standing);
      case 'nested': {
        const { type, scope, data } = standing;
        const { name, id, projectId } = scope.identity;
        if (isUnknown(id)) return { value: id, secret: false };
        const arn = `arn:openstack:heat::${projectId}:stacks/${name}/${id}`;
        return type.reference?.(scope, arn, data) ?? { value: id, secret: false };
      }
    }
  }

  attribute(name: string, attribute: string, path: readonly Value[]): Evaluated {
    const standing = this.#standing(name);
    switch (standing.kind) {
      case 'absent':
        return NOTHING;
      case 'pending': {
        // A group hands its members attribute names that no template of theirs mentions.
        const declared = standing.desired && attributeOf(standing.desired.type, name, attribute);
        const { value, secret } =
          standing.desired && declared ? foresee(standing.desired, declared) : NOT_KNOWN;
        return { value: followPath(value, path), secret };
      }
      case 'object': {
        const { value, secret } = this.#objectAttribute(standing, attribute);
        if (secret) this.surroundings.secrets.add(value);
        return { value: followPath(value, path), secret };
      }
      case 'nested':
        return nestedAttribute(name, standing, attribute, path);
    }
  }

  allAttributes(name: string): Evaluated {
    const standing = this.#standing(name);
    if (standing.kind === 'absent') return NOTHING;
    if (standing.kind === 'pending') return NOT_KNOWN;
    const names =
      standing.kind === 'nested'
        ? standing.type.attributeNames(standing.scope)
        : Object.keys(standing.type.attributes ?? {}).filter((attribute) => attribute !== 'show');
    const all = names.map((attribute) => ({ attribute, ...this.attribute(name, attribute, []) }));
    return {
      value: new Map(all.map(({ attribute, value }) => [attribute, value])),
      secret: all.some(({ secret }) => secret),
    };
  }

  #standing(name: string): Standing {
    return this.#standings.get(name) ?? { kind: 'absent' };
  }

  #objectReference({ type, record, update }: ObjectStanding): Evaluated {
    const { evaluator, secrets } = this.surroundings;
    if (update && type.reference && containsUnknown(update.properties)) return NOT_KNOWN;
    const value = evaluator.observer.reference(
      update ? { ...record, properties: update.properties } : record,
    );
    if (type.secretReference) secrets.add(value);
    return {
      value,
      secret: Boolean(type.secretReference) || (record.secretKeys.length > 0 && secrets.appearIn(value)),
    };
  }

  #objectAttribute({ type, record, update }: ObjectStanding, name: string): Evaluated {
    const { evaluator, secrets } = this.surroundings;
    const attribute = attributeOf(type, record.name, name);
    if (!attribute) return { value: type.anyAttribute?.(name) ?? null, secret: false };

    const changing = update?.changing.filter((key) => attribute.changesWith?.includes(key) ?? true) ?? [];
    const madeOfSecrets = (update?.secretKeys.size ?? record.secretKeys.length) > 0;
    if (attribute.stored) {
      if (changing.some((key) => containsUnknown(update?.properties.get(key)))) return NOT_KNOWN;
      const properties = changing.length > 0 ? update?.properties : record.properties;
      const value = fromPlain(attribute.stored(instanceOf(type, record, properties)));
      return { value, secret: Boolean(attribute.secret) || madeOfSecrets };
    }
    if (!type.read) return NOTHING;
    if (changing.length > 0) return NOT_KNOWN;
    const value = evaluator.liveAttribute(record, name);
    return { value, secret: Boolean(attribute.secret) || secrets.appearIn(value) };
  }
}

/** An error from inside the nested stack gets the facts of how it was reached. */
function nestedAttribute(
  owner: string,
  { type, scope, data }: Extract<Standing, { kind: 'nested' }>,
  output: string,
  path: readonly Value[],
): Evaluated {
  try {
    return type.attribute(scope, output, path, data);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.diagnostics.map((one) => ({ ...one, facts: { ...one.facts, owner, output } })));
  }
}

/** An attribute of an object that does not exist yet is known if it is made from known properties alone. */
function foresee(
  { type, properties, secretKeys, externalId }: Desired,
  { stored, secret }: Attribute,
): Evaluated {
  const isPlain = type.kind === 'object' && !type.create && !type.prepare && externalId === null;
  if (!isPlain || !stored || containsUnknown(properties)) return NOT_KNOWN;
  const props = propsOf(type, properties);
  const value = fromPlain(stored({ id: '', props, data: undefined, forms: [props] }));
  return { value, secret: Boolean(secret) || secretKeys.size > 0 };
}

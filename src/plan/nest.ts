import { type Dict, EMPTY_DICT, Failure, type Value } from '../document/index.ts';
import type { Nest, NestedType, ResourceRecord } from '../resources/index.ts';
import type { BoundResource, NestedTemplate } from '../template/index.ts';
import { knownProps } from './instance.ts';
import type { Records } from './records.ts';
import { FRESH_ID, Scope } from './scope.ts';

export interface NestRequest {
  readonly resource: BoundResource;
  readonly type: NestedType;
  readonly properties: Dict;
  readonly secretKeys: ReadonlySet<string>;
  /** The owner's record, once the nested stack exists. */
  readonly record: ResourceRecord | undefined;
}

export interface Nested {
  readonly scope: Scope;
  readonly nest: Nest<unknown>;
}

/** The stack that a resource expands into, or `undefined` while its shape hangs on an unknown. */
export async function openNested(
  parent: Scope,
  request: NestRequest,
  records: Records,
): Promise<Nested | undefined> {
  const { resource } = request;
  try {
    return await expand(parent, request, records);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      error.diagnostics.map((diagnostic) => ({ ...diagnostic, span: diagnostic.span ?? resource.span })),
    );
  }
}

/** The nested stack with the properties that were last applied, if they still fit its template. */
export async function reopenNested(
  parent: Scope,
  resource: BoundResource,
  type: NestedType,
  record: ResourceRecord,
  records: Records,
): Promise<Nested | undefined> {
  const { properties, secretKeys } = record;
  try {
    return await expand(
      parent,
      { resource, type, record, properties, secretKeys: new Set(secretKeys) },
      records,
    );
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

async function expand(parent: Scope, request: NestRequest, records: Records): Promise<Nested | undefined> {
  const { resource, type, properties, secretKeys, record } = request;
  const props = knownProps(type, properties);
  if (!props) return undefined;
  const [updatePolicy, metadata] = await parent.evaluate(
    () => [resource.updatePolicy(parent), resource.metadata(parent)] as const,
  );
  const existing = record ? membersOf(parent, record, records) : new Map();
  const nest = type.nest({ props, values: properties, updatePolicy, data: record?.data, existing });
  if (!nest) return undefined;

  const fromFile = resource.type.kind === 'template';
  const template: NestedTemplate = fromFile ? { kind: 'file', file: resource.type.file } : nest.template;
  const values = nest.parameters ?? EMPTY_DICT;
  // Only a template resource's properties are its parameters one by one.
  const secretParameters =
    fromFile || secretKeys.size === 0 ? secretKeys : new Set([...values.keys()].map(String));
  const identity = {
    name: record?.physicalName ?? FRESH_ID,
    id: record?.physicalId ?? FRESH_ID,
    projectId: parent.identity.projectId,
  };
  const blueprint = parent.blueprint.nested(resource.name, {
    template,
    identity,
    parameters: { values, secretKeys: secretParameters },
    facade: { metadata, deletionPolicy: resource.deletionPolicy, updatePolicy },
    secretMembers: secretKeys.size > 0,
  });
  return {
    nest,
    scope: new Scope(parent.surroundings, blueprint, identity, [...parent.path, resource.name]),
  };
}

function membersOf(parent: Scope, owner: ResourceRecord, records: Records): Map<string, Value> {
  const { observer } = parent.surroundings.evaluator;
  const members = records.inStack(owner.physicalId ?? '').filter(({ retired }) => !retired);
  return new Map(
    members.map((member) => [
      member.name,
      member.physicalId === undefined ? null : observer.reference(member),
    ]),
  );
}

import type { Dict, Span, Value } from '../document/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { BoundResource, Secrecy } from '../template/index.ts';
import type { DeployableType } from '../tree/index.ts';
import { typeNamed } from '../tree/index.ts';
import type { Assessment } from './assess.ts';

/** What a plan wants a resource to be: a `Desired` without its type's handlers and its template's expressions. */
export interface Target {
  readonly typeName: string;
  readonly isNested: boolean;
  /** The properties, with ids in place of names. */
  readonly properties: Dict;
  readonly secrecy: Secrecy;
  /** The properties with names as the template has them. */
  readonly written: { readonly properties: Dict; readonly secrecy: Secrecy };
  readonly names: ResourceRecord['names'];
  readonly readings?: ResourceRecord['readings'];
  readonly externalId: Value;
  /** The names of the resources in its own template that it refers to. */
  readonly dependencies: readonly string[];
  /** For each property that changes, the names of those resources whose attributes it reads. */
  readonly attributeSources: ReadonlyMap<string, readonly string[]>;
  /** The resource's condition is known only during the run. */
  readonly isConditional: boolean;
  /**
   * The position of the resource's type in the template. `propertySpans` is filled only if the resource
   * changes.
   */
  readonly typeSpan: Span;
  readonly propertySpans: ReadonlyMap<string, Span>;
}

const NO_SOURCES: Target['attributeSources'] = new Map();
const NO_SPANS: Target['propertySpans'] = new Map();

export function targetOf({ desired, written, decision }: Assessment): Target {
  const { resource, type, typeName, properties, secrecy, names, readings, externalId } = desired;
  const keys = [...[...properties.keys()].map(String), ...decision.differences.map(({ key }) => key)];
  return {
    typeName,
    isNested: type.kind === 'nested',
    properties,
    secrecy,
    written: { properties: written.properties, secrecy: written.secrecy },
    names,
    readings,
    externalId,
    dependencies: resource.dependencies,
    attributeSources:
      decision.differences.length === 0
        ? NO_SOURCES
        : new Map(decision.differences.map(({ key }) => [key, attributeSources(resource, key)])),
    isConditional: resource.doubtful,
    typeSpan: resource.spanOfKey('type'),
    propertySpans:
      decision.action === 'keep' ? NO_SPANS : new Map(keys.map((key) => [key, resource.spanOf([key])])),
  };
}

function attributeSources(resource: BoundResource, key: string): string[] {
  const written = resource.nodeAt([key])?.span;
  return resource.attributeReads
    .filter(
      ({ span }) => span.source === written?.source && span.start >= written.start && span.end <= written.end,
    )
    .map((read) => read.resource);
}

/** A target with its type's schema and handlers. */
export function withType(target: Target): Target & { readonly type: DeployableType } {
  return { type: typeNamed(target.typeName), ...target };
}

/** The assessment of a resource that the plan keeps. It had no unknowns, so the run can learn nothing new of it. */
export function keptAssessment(resource: BoundResource, target: Target, record: ResourceRecord): Assessment {
  const desired = { resource, warnings: [], ...withType(target) };
  const candidate = { record, live: undefined, vanished: false };
  return {
    desired,
    written: { ...desired, ...target.written },
    remembered: target.properties,
    decision: { action: 'keep', certain: true, candidate, differences: [] },
  };
}

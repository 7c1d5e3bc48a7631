import type { Advice } from '../document/index.ts';
import { findType, type ResourceType, suggestType, templateResource } from '../resources/index.ts';
import type { BoundResource } from '../template/index.ts';
import type { Findings } from './findings.ts';
import { isDeprecated } from './lints.ts';

export function typeOf({ type }: BoundResource): ResourceType | undefined {
  return type.kind === 'template' ? templateResource : findType(type.name);
}

export function reportUnknownType(resource: BoundResource, found: Findings): void {
  const { type, declaredType } = resource;
  if (type.kind !== 'builtin') return;
  const mapped = type.name === declaredType ? '' : `, to which "${declaredType}" is mapped`;
  found.error('unknown-type', `There is no resource type "${type.name}"${mapped}.`, {
    span: resource.spanOfKey('type'),
    ...adviceOnUnknownType(type.name),
  });
}

function adviceOnUnknownType(name: string): Advice {
  if (name === 'FileInclude')
    return { hint: "This file is a fragment for TripleO's merge.py.", remedy: { action: 'merge-fragment' } };
  const hint = suggestType(name);
  return hint ? { hint } : { remedy: { action: 'map-type' } };
}

export function warnIfDeprecated(resource: BoundResource, type: ResourceType, found: Findings): void {
  if (!isDeprecated(type.support)) return;
  found.warn('deprecated-type', `The type ${type.type} is deprecated.`, {
    span: resource.spanOfKey('type'),
    hint: type.doc,
  });
}

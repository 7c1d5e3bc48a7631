import { findType, type ResourceType, suggestType, templateResource } from '../resources/index.ts';
import type { BoundResource } from '../template/index.ts';
import type { Findings } from './findings.ts';
import { isDeprecated } from './lints.ts';

const FRAGMENT_HINT =
  'This file is a fragment for TripleO\'s merge.py. Make a template of it with "hearth merge".';

export function typeOf({ type }: BoundResource): ResourceType | undefined {
  return type.kind === 'template' ? templateResource : findType(type.name);
}

export function reportUnknownType(resource: BoundResource, found: Findings): void {
  const { type, declaredType } = resource;
  if (type.kind !== 'builtin') return;
  const mapped = type.name === declaredType ? '' : `, to which "${declaredType}" is mapped`;
  found.error('unknown-type', `There is no resource type "${type.name}"${mapped}.`, {
    span: resource.spanOfKey('type'),
    hint:
      (type.name === 'FileInclude' ? FRAGMENT_HINT : suggestType(type.name)) ??
      'If it is one of your own, give the environment whose resource_registry maps it, with -e, or list its plug-in in HEARTH_PLUGINS.',
  });
}

export function warnIfDeprecated(resource: BoundResource, type: ResourceType, found: Findings): void {
  if (!isDeprecated(type.support)) return;
  found.warn('deprecated-type', `The type ${type.type} is deprecated.`, {
    span: resource.spanOfKey('type'),
    hint: type.doc,
  });
}

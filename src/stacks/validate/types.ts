import { didYouMean, isDict, type Value } from '../../document/index.ts';
import {
  allTypes,
  findType,
  misfit,
  normaliseFields,
  type ResourceType,
  templateResource,
} from '../../resources/index.ts';
import type { BoundResource } from '../../template/index.ts';
import type { Findings } from './findings.ts';
import { isDeprecated } from './lints.ts';

/** The one type that Heat can snapshot as it deletes it, and Hearth only describes. */
const DESCRIBED_WITH_SNAPSHOTS = 'AWS::EC2::Volume';

export function typeOf({ type }: BoundResource): ResourceType | undefined {
  return type.kind === 'template' ? templateResource : findType(type.name);
}

export function reportUnknownType(resource: BoundResource, found: Findings): void {
  const { type, declaredType } = resource;
  if (type.kind !== 'builtin') return;
  const mapped = type.name === declaredType ? '' : `, to which "${declaredType}" is mapped`;
  const names = allTypes().map((known) => known.type);
  found.error('unknown-type', `There is no resource type "${type.name}"${mapped}.`, {
    span: resource.spanOfKey('type'),
    hint:
      suggestType(type.name, names) ??
      'If it is one of your own, give the environment whose resource_registry maps it, with -e.',
  });
}

/** Type names share long prefixes, so names that are far apart would pass for slips of each other. */
function suggestType(name: string, names: readonly string[]): string | undefined {
  const parts = name.split('::');
  const [prefix, last = ''] = [parts.slice(0, -1).join('::'), parts.at(-1)];
  const near = names.filter((other) => {
    const at = other.lastIndexOf('::');
    return didYouMean(last, [other.slice(at + 2)]) && (!prefix || didYouMean(prefix, [other.slice(0, at)]));
  });
  return didYouMean(name, near);
}

export function warnIfDeprecated(resource: BoundResource, type: ResourceType, found: Findings): void {
  if (!isDeprecated(type.support)) return;
  found.warn('deprecated-type', `The type ${type.type} is deprecated.`, {
    span: resource.spanOfKey('type'),
    hint: type.doc,
  });
}

export function checkPolicies(
  resource: BoundResource,
  type: ResourceType,
  updatePolicy: Value,
  found: Findings,
): void {
  const canSnapshot = type.kind === 'object' ? type.snapshots : type.type === DESCRIBED_WITH_SNAPSHOTS;
  if (resource.deletionPolicy === 'Snapshot' && !canSnapshot) {
    const message = `${resource.declaredType} cannot have the deletion policy Snapshot.`;
    found.error('invalid-deletion-policy', message, { span: resource.spanOfKey('deletion_policy') });
  }

  const span = resource.spanOfKey('update_policy');
  const objection = misfit('map', updatePolicy);
  if (objection) found.error('wrong-type', `"update_policy" ${objection}.`, { span });
  if (!isDict(updatePolicy) || updatePolicy.size === 0) return;
  if (!type.updatePolicy) {
    found.error('unknown-property', `${resource.declaredType} cannot have an update policy.`, { span });
    return;
  }
  for (const { code, message, hint } of normaliseFields(type.updatePolicy, updatePolicy).problems) {
    found.error(code, message, { span, hint });
  }
}

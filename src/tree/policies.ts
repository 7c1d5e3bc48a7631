import { type Diagnostics, isDict, type Value } from '../document/index.ts';
import { misfit, normaliseFields, type ResourceType } from '../resources/index.ts';
import type { BoundResource } from '../template/index.ts';

/** Checks a resource's deletion and update policies against its type. */
export function checkPolicies(
  resource: BoundResource,
  type: ResourceType,
  updatePolicy: Value,
  found: Diagnostics,
): void {
  const canSnapshot = type.kind === 'object' && type.snapshots;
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

import { compareText, type Diagnostic } from '../document/index.ts';
import type { ListedObject } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';
import { objectTypeOf, type Secrets } from '../tree/index.ts';
import type { Source } from './object-records.ts';

/** What a recovery has found. The command prints it as JSON, so its field names are public. */
export interface RecoveryReport {
  readonly stack: string;
  readonly id: string;
  /** The file of the backup that it starts from. */
  readonly backup: string | null;
  /** The state had all of this already, and is left as it is. */
  readonly upToDate: boolean;
  /** The resources that have an object in the cloud. */
  readonly matched: readonly MatchedResource[];
  /** The resources that the next run creates. `candidate` fits one, but nothing shows it to be this stack's. */
  readonly missing: readonly { readonly resource: string; readonly candidate: string | null }[];
  readonly lostSecrets: readonly { readonly resource: string; readonly what: string }[];
  /** The stack's objects that the template has no place for. They stay in the cloud, and out of the state. */
  readonly leftovers: readonly { readonly id: string; readonly object: string }[];
  readonly warnings: readonly Diagnostic[];
}

export interface MatchedResource {
  readonly resource: string;
  readonly type: string;
  readonly id: string;
  readonly by: Source;
  /** False if the object only fits the template, and nothing on it names the resource. */
  readonly certain: boolean;
}

export function matchedIn(
  objects: readonly { readonly record: ObjectRecord; readonly by: Source }[],
  secrets: Secrets,
): MatchedResource[] {
  const inCloud = objects.filter(
    ({ record }) => objectTypeOf(record)?.create && record.phase.id !== undefined,
  );
  return byResource(
    inCloud.map(({ record: { address, declaredType, phase }, by }) => ({
      resource: address,
      type: declaredType,
      id: secrets.redact(phase.id ?? ''),
      by,
      certain: by !== 'properties',
    })),
  );
}

export function leftoversIn(objects: readonly ListedObject[], secrets: Secrets): RecoveryReport['leftovers'] {
  return objects.map(({ id, label }) => ({ id: secrets.redact(id), object: secrets.redact(label) }));
}

export function byResource<T extends { readonly resource: string }>(items: readonly T[]): T[] {
  return items.toSorted((left, right) => compareText(left.resource, right.resource));
}

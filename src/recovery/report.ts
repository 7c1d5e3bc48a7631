import { compareText, type Diagnostic } from '../document/index.ts';
import { isUuid, type ListedObject } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';
import { objectTypeOf, type Secrets } from '../tree/index.ts';
import type { RecoveredObject, Source } from './object-records.ts';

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
  readonly lostSecrets: readonly LostSecret[];
  /** The stack's objects that the template has no place for. They stay in the cloud, and out of the state. */
  readonly leftovers: readonly { readonly id: string; readonly object: string }[];
  readonly warnings: readonly Diagnostic[];
}

export interface LostSecret {
  readonly resource: string;
  readonly what: string;
  /** Whether `--import-env` takes its value. */
  readonly importable: boolean;
}

export interface MatchedResource {
  readonly resource: string;
  readonly type: string;
  readonly id: string;
  /** For an attachment or another link, the ids of what it joins. Its own id may mean nothing to the cloud. */
  readonly joins: readonly string[];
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
    inCloud.map(({ record, by }) => ({
      resource: record.address,
      type: record.declaredType,
      id: secrets.redact(record.phase.id ?? ''),
      joins: idsJoinedBy(record).map((id) => secrets.redact(id)),
      by,
      certain: by !== 'properties',
    })),
  );
}

function idsJoinedBy(record: ObjectRecord): string[] {
  if (!objectTypeOf(record)?.isRelation) return [];
  const texts = [...record.properties.values()].flat().filter((value) => typeof value === 'string');
  return [...new Set(texts.filter(isUuid))];
}

export function lostSecretsIn(objects: readonly RecoveredObject[]): LostSecret[] {
  return byResource(
    objects.flatMap(({ record, lost }) => {
      const importable = objectTypeOf(record)?.secrets?.importSecret !== undefined;
      return lost ? { resource: record.address, what: lost, importable } : [];
    }),
  );
}

export function leftoversIn(objects: readonly ListedObject[], secrets: Secrets): RecoveryReport['leftovers'] {
  return objects.map(({ id, label }) => ({ id: secrets.redact(id), object: secrets.redact(label) }));
}

export function byResource<T extends { readonly resource: string }>(items: readonly T[]): T[] {
  return items.toSorted((left, right) => compareText(left.resource, right.resource));
}

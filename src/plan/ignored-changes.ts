import { didYouMean, fail, identical } from '../document/index.ts';
import { propertyAt, type ResourceType } from '../resources/index.ts';
import type { Address, LifecycleRules, ResourceRecord } from '../state/index.ts';
import { ignoresChanges, matchOf } from '../state/index.ts';
import { mergeSecrecy, secrecyAt, secrecyOfParts } from '../template/index.ts';
import { type Desired, mentions } from '../tree/index.ts';

/** The properties that the template changes, and that `ignore_changes` keeps as the record has them. */
export function ignoredKeys(
  { typeName, properties, externalId }: Desired,
  record: ResourceRecord,
  rules: LifecycleRules | undefined,
): string[] {
  if (!rules?.ignoreChanges?.length || record.type !== typeName || externalId !== null) return [];
  if (record.kind === 'stack' && record.isPlaceholder) return [];
  return [...new Set([...properties.keys(), ...record.properties.keys()])]
    .map(String)
    .filter((key) => ignoresChanges(rules, record.address, key))
    .filter((key) => !identical(properties.get(key) ?? null, record.properties.get(key) ?? null));
}

/** The desired state with the record's values for these properties. */
export function withValuesOf(record: ResourceRecord, keys: readonly string[], desired: Desired): Desired {
  const properties = new Map(desired.properties);
  for (const key of keys) {
    const value = record.properties.get(key);
    if (value === undefined) properties.delete(key);
    else properties.set(key, value);
  }
  const isKept = (id: string): boolean =>
    keys.some((key) => mentions(record.properties.get(key) ?? null, id));
  const names = Object.fromEntries(Object.entries(record.names).filter(([, id]) => isKept(id)));
  const secrecy = secrecyOfParts(keys.map((key) => [key, secrecyAt(record.secrecy, key)]));
  return {
    ...desired,
    properties,
    names: { ...names, ...desired.names },
    secrecy: mergeSecrecy(desired.secrecy, secrecy),
  };
}

/** A mistyped property would let through the very change that was to be ignored. */
export function checkIgnoredKeys(
  { type, typeName, resource }: Pick<Desired, 'typeName' | 'resource'> & { readonly type: ResourceType },
  address: Address,
  rules: LifecycleRules | undefined,
): void {
  if (type.open?.properties) return;
  for (const [pattern, keys] of rules?.ignoreChanges ?? []) {
    // A pattern may match resources of several types, of which only some have the property.
    if (pattern.split('/').at(-1)?.includes('*') || !matchOf(pattern, address)) continue;
    for (const key of keys.filter((one) => one !== '*')) {
      const property = propertyAt(type.properties, key);
      if (property && !property.renamedTo) continue;
      fail(
        'bad-project',
        `ignore_changes names "${key}" of "${pattern}", but ${typeName} stores no such property.`,
        {
          span: resource.span,
          hint: property ? `Write "${property.renamedTo}".` : didYouMean(key, Object.keys(type.properties)),
        },
      );
    }
  }
}

import { didYouMean } from '../../document/index.ts';
import { checked } from '../runtime/budget.ts';
import { refuse } from '../runtime/errors.ts';
import { describe, type Item, isCollection, limited, Mapping, Stream } from '../runtime/item.ts';
import { map } from '../runtime/iterate.ts';
import { timeProperty } from '../time/properties.ts';

/** `target.name`: a map's value, the same of each item of a collection, or a part of a date or a time span. */
export function member(target: Item, name: string): Item {
  if (target instanceof Mapping) {
    const value = target.get(name);
    if (value !== undefined) return checked(value);
    const keys = target.entries.map(([key]) => key).filter((key) => typeof key === 'string');
    refuse(
      `The YAQL expression reads the key "${name}" of a map that lacks it.`,
      didYouMean(name, keys) ?? `Write .get(${name}) if it may be absent.`,
    );
  }
  if (isCollection(target)) return Stream.of(map(limited(target), (item) => member(item, name)));
  return (
    timeProperty(target, name) ??
    refuse(
      `The YAQL expression reads ".${name}" of ${describe(target)}.`,
      target === null ? `Write ?.${name} if it may be null.` : undefined,
    )
  );
}

import type { ChangeEffect, Property, ResourceType } from '../resources/index.ts';

const LABELS = { update: 'in place', replace: 'replaces', refuse: 'refused' };

/** What a change to the property does, if the type makes no exception for the resource's values. */
export function usualEffect(property: Property | undefined): ChangeEffect {
  return property?.whenChanged ?? { effect: property?.onChange ?? 'replace' };
}

/** A word or two, for a table. */
export function effectLabel({ effect, erases, restarts }: ChangeEffect): string {
  if (erases) return erases === 'data' ? 'erases data' : 'erases the disk';
  return restarts ? 'restarts' : LABELS[effect];
}

export function effectSentence({ effect, note }: ChangeEffect): string {
  const detail = note?.replace(/\.$/, '');
  if (effect === 'update') return `A change ${detail ?? 'updates the resource in place'}.`;
  return `A change ${effect === 'replace' ? 'replaces the resource' : 'is refused'}${detail ? `: ${detail}` : ''}.`;
}

/** All that the label of a property's change leaves unsaid, as sentences. */
export function changeNotes({ whenChanged, changeExceptions }: Property): string[] {
  return [whenChanged?.note && effectSentence(whenChanged), changeExceptions].flatMap((note) => note ?? []);
}

/** What holds for a change to any property of the type. */
export function typeChangeNote(type: ResourceType): string | undefined {
  if (type.kind === 'nested')
    return 'A change in place is passed on to the resources inside it, which it can replace or delete.';
  if (type.kind !== 'object') return undefined;
  return type.planning?.alwaysReplaced
    ? 'Every update of the stack replaces it.'
    : type.planning?.changeExceptions;
}

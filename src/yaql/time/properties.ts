import type { Item } from '../runtime/item.ts';
import { DAY, DateTime, HOUR, MILLISECOND, MINUTE, SECOND, TimeSpan } from './values.ts';

const UNITS = new Map(
  Object.entries({ days: DAY, hours: HOUR, minutes: MINUTE, seconds: SECOND, milliseconds: MILLISECOND }),
);

/** `target.name`, if the target is a date or a time span that has such a part. */
export function timeProperty(target: Item, name: string): Item | undefined {
  if (target instanceof DateTime) return dateProperty(target, name);
  if (!(target instanceof TimeSpan)) return undefined;
  if (name === 'microseconds') return target.microseconds;
  const unit = UNITS.get(name);
  return unit && Number(target.microseconds) / Number(unit);
}

function dateProperty(date: DateTime, name: string): Item | undefined {
  switch (name) {
    case 'date':
      return date.plus(-date.timeOfDay);
    case 'time':
      return new TimeSpan(date.timeOfDay);
    case 'offset':
      return new TimeSpan(date.offset);
    case 'weekday':
      return BigInt(date.weekday);
    // As in Heat, `utc` moves the clock but keeps the offset, and so `timestamp` takes the offset off twice.
    case 'utc':
      return date.plus(-date.offset);
    case 'timestamp':
      return Number(date.instant - date.offset) / Number(SECOND);
    default: {
      const field = Object.entries(date.fields).find(([each]) => each === name);
      return field && BigInt(field[1]);
    }
  }
}

import type { Overload } from '../runtime/scope.ts';
import {
  count,
  func,
  instance,
  integer,
  maybe,
  method,
  numeric,
  optional,
  text,
} from '../runtime/signature.ts';
import { formatDate } from '../time/format.ts';
import { parseDate, parseDateAs } from '../time/parse.ts';
import { DAY, DateTime, HOUR, MILLISECOND, MINUTE, SECOND, TimeSpan } from '../time/values.ts';

const date = instance('date', DateTime);
const span = instance('time span', TimeSpan);
const UTC = new TimeSpan(0n);
const zone = optional(span, UTC);
const field = optional(count, 0);
const amount = optional(integer, 0n);

export const dates: readonly Overload[] = [
  func('now', { offset: maybe(span) }, ({ offset }) => at(BigInt(Date.now()) * MILLISECOND, offset ?? UTC)),
  func('utctz', {}, () => UTC),
  // The local zone is always UTC, so that a template gives the same value on every machine.
  func('localtz', {}, () => UTC),

  func('datetime', { string: text, format: maybe(text) }, ({ string, format }) =>
    format ? parseDateAs(string, format) : parseDate(string),
  ),
  func('datetime', { timestamp: numeric, offset: zone }, ({ timestamp, offset }) => {
    const sinceEpoch = typeof timestamp === 'bigint' ? timestamp * SECOND : timestamp * Number(SECOND);
    return at(TimeSpan.rounded(sinceEpoch).microseconds, offset);
  }),
  func(
    'datetime',
    {
      year: count,
      month: count,
      day: count,
      hour: field,
      minute: field,
      second: field,
      microsecond: field,
      offset: zone,
    },
    ({ offset, ...fields }) => DateTime.of(fields, offset.microseconds),
  ),
  func(
    'timespan',
    {
      days: amount,
      hours: amount,
      minutes: amount,
      seconds: amount,
      milliseconds: amount,
      microseconds: amount,
    },
    ({ days, hours, minutes, seconds, milliseconds, microseconds }) =>
      new TimeSpan(
        days * DAY +
          hours * HOUR +
          minutes * MINUTE +
          seconds * SECOND +
          milliseconds * MILLISECOND +
          microseconds,
      ),
  ),

  method('format', { dt: date, format: text }, ({ dt, format }) => formatDate(dt, format)),
  method(
    'replace',
    {
      dt: date,
      year: maybe(count),
      month: maybe(count),
      day: maybe(count),
      hour: maybe(count),
      minute: maybe(count),
      second: maybe(count),
      microsecond: maybe(count),
      offset: maybe(span),
    },
    ({ dt, offset, ...fields }) => {
      const changes = Object.entries(fields).filter(([, value]) => value !== null);
      return DateTime.of({ ...dt.fields, ...Object.fromEntries(changes) }, offset?.microseconds ?? dt.offset);
    },
  ),
];

function at(instant: bigint, offset: TimeSpan): DateTime {
  return new DateTime(instant + offset.microseconds, offset.microseconds);
}

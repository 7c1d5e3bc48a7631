import { floorDivide, floorMod, magnitude, roundScaled } from '../numbers.ts';
import { refuse } from '../runtime/errors.ts';
import { Special } from '../runtime/item.ts';

/** Each unit in microseconds. */
export const MILLISECOND = 1000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

export function padded(number: number | bigint, width: number = 2, fill: string = '0'): string {
  return String(number).padStart(width, fill);
}

/** `HH:MM:SS` of less than a day, and its microseconds if it has any. */
function clockText(time: bigint): string {
  const parts = [time / HOUR, (time / MINUTE) % 60n, (time / SECOND) % 60n];
  return parts.map((part) => padded(part)).join(':') + (time % SECOND ? `.${padded(time % SECOND, 6)}` : '');
}

export class TimeSpan extends Special {
  readonly description = 'a time span';

  constructor(readonly microseconds: bigint) {
    super();
    if (magnitude(floorDivide(microseconds, DAY)) > 999_999_999n) refuse('A YAQL time span is too long.');
  }

  static rounded(microseconds: bigint | number): TimeSpan {
    if (!Number.isFinite(Number(microseconds))) refuse('A YAQL time span must be finite.');
    return new TimeSpan(roundScaled(microseconds, 0));
  }

  plus(microseconds: bigint): TimeSpan {
    return new TimeSpan(this.microseconds + microseconds);
  }

  override get identity(): string {
    return `span ${this.microseconds}`;
  }

  override get text(): string {
    const days = floorDivide(this.microseconds, DAY);
    const clock = clockText(floorMod(this.microseconds, DAY)).replace(/^0/, '');
    return days === 0n ? clock : `${days} day${magnitude(days) === 1n ? '' : 's'}, ${clock}`;
  }

  override get repr(): string {
    const time = floorMod(this.microseconds, DAY);
    const parts = {
      days: floorDivide(this.microseconds, DAY),
      seconds: time / SECOND,
      microseconds: time % SECOND,
    };
    const given = Object.entries(parts).filter(([, size]) => size !== 0n);
    return `datetime.timedelta(${given.map((part) => part.join('=')).join(', ') || 0})`;
  }
}

export interface Fields {
  readonly year: number;
  readonly month: number;
  readonly day: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
}

/** Years 1 to 9999, as microseconds from 1970. */
const EARLIEST = -62_135_596_800n * SECOND;
const LATEST = 253_402_300_800n * SECOND - 1n;

/** A moment with a fixed offset from UTC. */
export class DateTime extends Special {
  readonly description = 'a date';

  /** @param wall The local time at that offset, in microseconds from 1970. */
  constructor(
    readonly wall: bigint,
    readonly offset: bigint,
  ) {
    super();
    if (wall < EARLIEST || wall > LATEST) refuse('A YAQL date must lie in the years 1 to 9999.');
    if (magnitude(offset) >= DAY) refuse("A YAQL date's offset must be less than a day.");
  }

  static of(fields: Fields, offset: bigint): DateTime {
    const date = new Date(0);
    date.setUTCFullYear(fields.year, fields.month - 1, fields.day);
    date.setUTCHours(fields.hour, fields.minute, fields.second);
    const wall = BigInt(date.getTime() || 0) * MILLISECOND + BigInt(fields.microsecond);
    const made = new DateTime(wall, offset);
    // `Date` carries 30 February over into March, so a date that does not exist reads back differently.
    const exists = Object.entries(made.fields).every(
      ([name, value]) => fields[name as keyof Fields] === value,
    );
    return exists ? made : refuse('The YAQL expression names a date or time that does not exist.');
  }

  get instant(): bigint {
    return this.wall - this.offset;
  }

  get fields(): Fields {
    const date = new Date(Number(floorDivide(this.wall, MILLISECOND)));
    return {
      year: date.getUTCFullYear(),
      month: date.getUTCMonth() + 1,
      day: date.getUTCDate(),
      hour: date.getUTCHours(),
      minute: date.getUTCMinutes(),
      second: date.getUTCSeconds(),
      microsecond: Number(floorMod(this.wall, SECOND)),
    };
  }

  /** Monday is 0. */
  get weekday(): number {
    return Number(floorMod(floorDivide(this.wall, DAY) + 3n, 7n));
  }

  get timeOfDay(): bigint {
    return floorMod(this.wall, DAY);
  }

  /** `+HH:MM`, with seconds only if it has any. */
  get offsetText(): string {
    return (this.offset < 0n ? '-' : '+') + clockText(magnitude(this.offset)).replace(/:00$/, '');
  }

  /** The date's text in Heat's outputs, which has no offset. */
  get withoutOffset(): string {
    return `${this.#dateText}T${clockText(this.timeOfDay).slice(0, 8)}.${padded(this.fields.microsecond, 6)}`;
  }

  get #dateText(): string {
    const { year, month, day } = this.fields;
    return `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
  }

  plus(microseconds: bigint): DateTime {
    return new DateTime(this.wall + microseconds, this.offset);
  }

  override get identity(): string {
    return `date ${this.instant}`;
  }

  override get text(): string {
    return `${this.#dateText} ${clockText(this.timeOfDay)}${this.offsetText}`;
  }

  override get repr(): string {
    const parts = Object.values(this.fields)
      .join(', ')
      .replace(/(, 0){1,2}$/, '');
    const zone = this.offset === 0n ? 'tzutc()' : `tzoffset(None, ${this.offset / SECOND})`;
    return `datetime.datetime(${parts}, tzinfo=${zone})`;
  }
}

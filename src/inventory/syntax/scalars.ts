import { Opaque, type Scalar, type YamlOptions } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';

const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt \t]+(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?[ \t]*(?:(Z)|([-+])(\d\d?)(?::(\d\d))?)?)?$/;

/** A date, or a date and time, which prints as Python's does. */
class Timestamp extends Opaque {
  constructor(
    readonly text: string,
    private readonly call: string,
  ) {
    super();
  }

  override get repr(): string {
    return this.call;
  }

  override equals(other: Opaque): boolean {
    return other instanceof Timestamp && other.text === this.text;
  }
}

export class Bytes extends Opaque {
  readonly text: string;

  constructor(readonly bytes: Buffer) {
    super();
    const raw = bytes.toString('latin1');
    const mark = raw.includes("'") && !raw.includes('"') ? '"' : "'";
    const escaped = raw.replace(/[^ -[\]-~]/g, (char) =>
      '\\\t\n\r'.includes(char)
        ? JSON.stringify(char).slice(1, -1)
        : `\\x${Buffer.from(char, 'latin1').toString('hex')}`,
    );
    this.text = `b${mark}${escaped.replaceAll(mark, `\\${mark}`)}${mark}`;
  }

  override yaml(indent: string): string {
    if (this.bytes.length === 0) return '!!binary ""';
    return `!!binary |${this.bytes.toString('base64').replace(/.{1,76}/g, `\n${indent}$&`)}`;
  }

  override equals(other: Opaque): boolean {
    return other instanceof Bytes && other.text === this.text;
  }
}

/** Unlike Heat, reclass keeps dates and bytes apart from strings. */
export const YAML_1_1: YamlOptions = { timestamp: readTimestamp, binary: (bytes) => new Bytes(bytes) };
const YAML_1_2: YamlOptions = { plainScalar: readCoreScalar };

/** How a model's files are read. */
export function modelYaml(settings: Settings): YamlOptions {
  return dialectOf(settings).yamlVersion === '1.1' ? YAML_1_1 : YAML_1_2;
}

/** YAML 1.2's core schema, as reclass-rs applies it: digits after a leading zero stay a string. */
function readCoreScalar(text: string): Scalar {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return text.toLowerCase() === 'true';
  if (/^\.(nan|NaN|NAN)$/.test(text)) return Number.NaN;

  const isNegative = text.startsWith('-');
  const digits = text.replace(/^[-+]/, '');
  if (/^0\d+$/.test(digits)) return text;
  if (/^(\d{1,38}|0x[\da-fA-F]{1,32}|0o[0-7]{1,42}|0b[01]{1,128})$/.test(digits))
    return isNegative ? -BigInt(digits) : BigInt(digits);
  if (/^\.(inf|Inf|INF)$/.test(digits)) return isNegative ? -Infinity : Infinity;
  const isFloat = /^(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?$/.test(digits) && Number.isFinite(Number(text));
  return isFloat ? Number(text) : text;
}

function readTimestamp(written: string): Timestamp | undefined {
  const [, year, month, day, hour, minute, second, fraction = '', utc, sign, zoneHour, zoneMinute] =
    TIMESTAMP.exec(written) ?? [];
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  const time = `${twoDigits(hour)}:${twoDigits(minute)}:${twoDigits(second)}`;
  if (!new Date(`${date}T${time}Z`).toJSON()?.startsWith(`${date}T${time}`)) return undefined;
  if (hour === undefined) {
    return new Timestamp(date, `datetime.date(${[year, month, day].map(Number).join(', ')})`);
  }

  const micro = fraction.slice(0, 6).padEnd(6, '0');
  const fields: (number | string)[] = [year, month, day, hour, minute, second, micro].map(Number);
  while (fields.length > 5 && fields.at(-1) === 0) fields.pop();
  let text = `${date} ${time}${Number(micro) > 0 ? `.${micro}` : ''}`;
  if (utc || sign) {
    const seconds = Number(`${sign ?? ''}1`) * (Number(zoneHour ?? 0) * 3600 + Number(zoneMinute ?? 0) * 60);
    text += `${seconds < 0 ? '-' : '+'}${twoDigits(zoneHour)}:${twoDigits(zoneMinute)}`;
    fields.push(`tzinfo=datetime.timezone${zoneArguments(seconds)}`);
  }
  return new Timestamp(text, `datetime.datetime(${fields.join(', ')})`);
}

function zoneArguments(seconds: number): string {
  if (seconds === 0) return '.utc';
  return `(datetime.timedelta(${seconds < 0 ? `days=-1, seconds=${86_400 + seconds}` : `seconds=${seconds}`}))`;
}

function twoDigits(digits: string = '0'): string {
  return digits.padStart(2, '0');
}

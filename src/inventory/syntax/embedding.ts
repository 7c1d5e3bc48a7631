import {
  compareText,
  floatText,
  isDict,
  isList,
  isNumber,
  keyText,
  toText,
  type Value,
} from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';

/** The text that a reference gives where it is part of a string. */
export function embeddedText(value: Value, settings: Settings): string {
  if (dialectOf(settings).embedsAs === 'python') return toText(value);
  if (value === null)
    return settings.reclass_rs_compat_flags.includes('NestedReferenceNullAsNone') ? 'None' : 'null';
  if (typeof value === 'number') return rustFloat(value);
  return isDict(value) || isList(value) ? rustJson(value) : toText(value);
}

/** The JSON of reclass-rs has no spaces, sorts its keys, and writes every number as a float. */
function rustJson(value: Value): string {
  if (isList(value)) return `[${value.map(rustJson).join(',')}]`;
  if (isDict(value)) {
    const members = [...value]
      .sort(([left], [right]) => compareText(keyText(left), keyText(right)))
      .map(([key, member]) => `${JSON.stringify(keyText(key))}:${rustJson(member)}`);
    return `{${members.join(',')}}`;
  }
  if (!isNumber(value))
    return JSON.stringify(value === null || typeof value === 'boolean' ? value : toText(value));
  const text = rustFloat(Number(value));
  return Number.isFinite(Number(value)) ? text : JSON.stringify(text);
}

function rustFloat(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  if (!Number.isFinite(value)) return value < 0 ? '-.inf' : '.inf';
  const size = Math.abs(value);
  // Rust writes one more leading zero than Python before it turns to an exponent.
  if (size >= 1e-5 && size < 1e-4) return String(value);
  return floatText(value).replace(/e\+?(-?)0*/, 'e$1');
}

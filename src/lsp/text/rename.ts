import { Diagnostics, displayName, fail, Source, toValue } from '../../document/index.ts';
import type { Occurrence } from '../language.ts';
import { textAt } from './places.ts';
import type { Edit } from './ranges.ts';
import { parse } from './repair.ts';

export function refuseRename(message: string): never {
  return fail('bad-rename', message);
}

/** A name must mean the same with quotes and without, and as a part of a longer text. */
export function checkNewName(name: string): void {
  const isText = /^[\p{L}\d_][\p{L}\d_.-]*$/u.test(name) && toValue(parse(new Source('', name))) === name;
  if (!isText)
    refuseRename(
      `"${name}" cannot be the name. Use letters, digits, "_", "-" and ".", and no word that YAML reads as a number or a boolean.`,
    );
}

/** A file that is only partly read may name the thing in the part that is not. */
export function checkParses(source: Source): void {
  if (!new Diagnostics().attempt(() => parse(source)))
    refuseRename(`${displayName(source.name)} may use the name, and is not valid YAML. Correct it first.`);
}

export function replacements(occurrences: readonly Occurrence[], old: string, text: string): Edit[] {
  return occurrences.map(({ span }) =>
    textAt(span) === old
      ? { span, text }
      : refuseRename(
          `${displayName(span.source.name)} spells "${old}" with an escape or a line break. Write it plainly first.`,
        ),
  );
}

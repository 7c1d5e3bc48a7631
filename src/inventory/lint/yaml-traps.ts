import { toText } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Definition } from '../model/definition.ts';
import { keysOf, partsOf } from '../secrets/written.ts';
import type { Settings } from '../settings.ts';
import { isSecretPath } from '../syntax/secret-names.ts';
import { type Item, Literal } from '../tree/items.ts';
import type { Finding, IsNew } from './finding.ts';

/** Under a key with one of these words, `yes` and `no` are meant as a switch. */
const SWITCH =
  /(^|[_-])(enabled?|disabled?|is|has|use|allow|with|manage|managed|verify|debug|force|create|install|required?)([_-]|$)/i;

/** Unquoted scalars that YAML reads as something other than they look. One warning for each file. */
export function yamlTraps(definitions: readonly Definition[], settings: Settings, isNew: IsNew): Finding[] {
  const traps = definitions.flatMap(({ name, parameters, exports }) =>
    [...trapsIn(parameters, settings), ...trapsIn(exports, settings)].filter(({ path }) =>
      isNew('yaml-surprise', name, path),
    ),
  );
  const describe = (trap: Literal): string =>
    isSecretPath(keysOf(trap, settings))
      ? `YAML does not read "${trap.path}" as the text that it looks like.`
      : `YAML turns ${spellingOf(trap)} into ${toText(trap.value)} at "${trap.path}".`;
  return groupBy(traps, ({ span }) => span.source).map(([first, ...rest]) => ({
    severity: 'warning',
    code: 'yaml-surprise',
    message: describe(first),
    span: first.span,
    concealed: true,
    related: rest.map((trap) => ({ span: trap.span, message: describe(trap) })),
    hint: 'Quote it to keep it as it is written. For a switch, write true or false.',
    changesValues: [first, ...rest].some(({ value }) => typeof value !== 'boolean'),
  }));
}

function trapsIn(item: Item, settings: Settings): Literal[] {
  if (item instanceof Literal) return isTrap(item, settings) ? [item] : [];
  return partsOf(item).flatMap((part) => trapsIn(part, settings));
}

function isTrap(literal: Literal, settings: Settings): boolean {
  const { value } = literal;
  if (typeof value === 'boolean')
    return (
      !/^(true|false)$/i.test(spellingOf(literal)) && !SWITCH.test(keysOf(literal, settings).at(-1) ?? '')
    );
  if (typeof value === 'bigint') return /^[-+]?0\d|:/.test(spellingOf(literal));
  // A version such as 1.10 loses its last digit.
  return typeof value === 'number' && /^\d+\.[1-9]\d*0$|:/.test(spellingOf(literal));
}

function spellingOf({ span }: Literal): string {
  return span.source.text.slice(span.start, span.end);
}

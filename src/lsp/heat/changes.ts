import { type Dict, type Node, toValue, UNKNOWN, type Value } from '../../document/index.ts';
import { usualEffect } from '../../editors/index.ts';
import {
  type ChangeEffect,
  hasKnownShape,
  normaliseFields,
  propertyAt,
  type ResourceType,
  toProps,
} from '../../resources/index.ts';
import type { Dialect } from '../../template/index.ts';
import { entriesOf } from './template-view.ts';

const EFFECTS = {
  update: 'A change **updates** the resource in place',
  replace: 'A change **replaces** the resource',
  refuse: 'A change is **refused**',
};

const ASK_THE_PLAN = '`hearth plan` tells for the actual values.';

/** What a change of one property does to a resource that has these properties, in Markdown. */
export function effectOfChange(
  type: ResourceType,
  key: string,
  properties: Node | undefined,
  dialect: Dialect,
): string {
  const name = propertyAt(type.properties, key)?.renamedTo ?? key;
  const property = propertyAt(type.properties, name);
  const usual = `${inWords(usualEffect(property))} ${property?.changeExceptions ?? ''}`.trim();
  if (type.kind !== 'object' || !type.planning?.judge) return usual;
  const { values, problems } = normaliseFields(type.properties, writtenValues(properties, dialect));
  // A list or a map that only a call gives cannot be judged, and seldom has a say.
  const known = [...values].filter(([each, value]) =>
    hasKnownShape(propertyAt(type.properties, each) ?? { type: 'any' }, value),
  );
  const isWhole = problems.length === 0 && (!values.has(name) || known.some(([each]) => each === name));
  if (!isWhole) return `Usually: ${usual} ${ASK_THE_PLAN}`;
  const props = toProps(type.properties, new Map(known));
  const judged = type.planning.judge(name, props, props, undefined);
  return `${judged ? inWords(judged) : usual} ${ASK_THE_PLAN}`;
}

function inWords({ effect, note }: ChangeEffect): string {
  return `${EFFECTS[effect]}${note ? `: ${note.replace(/\.$/, '')}` : ''}.`;
}

/** A map's values, with an unknown for each call. */
function writtenValues(map: Node | undefined, dialect: Dialect): Dict {
  const valueIn = (node: Node): Value => {
    if (node.kind === 'scalar') return toValue(node);
    if (node.kind === 'list') return node.items.map(valueIn);
    const [first] = node.entries.keys();
    return node.entries.size === 1 && dialect.functions.has(String(first))
      ? UNKNOWN
      : writtenValues(node, dialect);
  };
  return new Map([...entriesOf(map)].map(([key, { value }]) => [key, valueIn(value)]));
}

import {
  type Diagnostics,
  didYouMean,
  type Entry,
  isList,
  isTruthy,
  type Node,
  toText,
  toValue,
} from '../../document/index.ts';
import { type Dialect, upgradeHint } from '../dialects.ts';
import type { ParameterDeclaration, ParameterGroup, ParameterType } from '../model.ts';
import { CFN_CONSTRAINT_KEYS, ConstraintReader } from './constraints.ts';
import {
  contentOf,
  type Fields,
  keysNamed,
  type Layout,
  readFields,
  reportType,
  stringIn,
  textOf,
} from './fields.ts';

const TYPES: Readonly<Record<Dialect['family'], Readonly<Record<string, ParameterType>>>> = {
  hot: keysNamed('string', 'number', 'boolean', 'comma_delimited_list', 'json'),
  cfn: {
    String: 'string',
    Number: 'number',
    Boolean: 'boolean',
    CommaDelimitedList: 'comma_delimited_list',
    Json: 'json',
  },
};

const HOT_KEYS = keysNamed(
  'type',
  'default',
  'constraints',
  'hidden',
  'immutable',
  'label',
  'description',
  'schema',
);

const CFN_KEYS = {
  Type: 'type',
  Default: 'default',
  NoEcho: 'hidden',
  Label: 'label',
  Description: 'description',
  ...CFN_CONSTRAINT_KEYS,
} as const;

export const GROUP_KEYS = keysNamed('label', 'description', 'parameters');

type Field = (typeof HOT_KEYS)[string] | (typeof CFN_CONSTRAINT_KEYS)[string] | 'tags';

export function parameterLayout(dialect: Dialect): Layout<Field> {
  const hotKeys = { ...HOT_KEYS, ...(dialect.features.has('parameter-tags') && keysNamed('tags')) };
  const hintFor = (key: string): string | undefined =>
    key === 'tags' ? upgradeHint(dialect, (other) => other.features.has('parameter-tags')) : undefined;
  return { of: 'a parameter', keys: dialect.family === 'hot' ? hotKeys : CFN_KEYS, hintFor };
}

export function parameterTypes({ family }: Dialect): string[] {
  return Object.keys(TYPES[family]);
}

/** Reads one parameter's declaration. Returns `undefined` if its errors make it unusable. */
export function readParameter(
  name: string,
  entry: Entry,
  dialect: Dialect,
  found: Diagnostics,
): ParameterDeclaration | undefined {
  const isHot = dialect.family === 'hot';
  const fields = readFields(entry.value, parameterLayout(dialect), found);
  const type = fields && readType(name, entry, fields, dialect, found);
  if (!type) return undefined;

  const tags = contentOf(fields.tags) ?? [];
  if (fields.tags && !isList(tags)) reportType(fields.tags.value, 'The tags', 'a list', found);
  const constraints = new ConstraintReader(type, dialect, found);
  const hidden = contentOf(fields.hidden);
  return {
    name,
    span: entry.keySpan,
    type,
    default: contentOf(fields.default) === null ? undefined : fields.default?.value,
    constraints: isHot ? constraints.hot(fields.constraints?.value) : constraints.cfn(fields),
    hidden: isHot ? isTruthy(hidden) : toText(hidden).toLowerCase() === 'true',
    immutable: isTruthy(contentOf(fields.immutable)),
    label: textOf(fields.label),
    description: textOf(fields.description),
    tags: isList(tags) ? tags : [],
  };
}

function readType(
  name: string,
  entry: Entry,
  fields: Fields<Field>,
  dialect: Dialect,
  found: Diagnostics,
): ParameterType | undefined {
  const types = new Map(Object.entries(TYPES[dialect.family]));
  const listing = `The types are ${[...types.keys()].join(', ')}.`;
  if (!fields.type) {
    found.error('missing-key', `The parameter "${name}" has no type.`, {
      span: entry.keySpan,
      hint: listing,
    });
    return undefined;
  }
  const written = toText(contentOf(fields.type));
  if (!types.has(written)) {
    found.error('unknown-parameter-type', `There is no parameter type "${written}".`, {
      span: fields.type.value.span,
      hint: didYouMean(written, types.keys()) ?? listing,
    });
  }
  return types.get(written);
}

export function readParameterGroups(
  section: Node | undefined,
  declared: ReadonlySet<string>,
  found: Diagnostics,
): ParameterGroup[] {
  if (!section || !isTruthy(toValue(section))) return [];
  if (section.kind !== 'list') return reportType(section, 'The parameter groups', 'a list', found) ?? [];

  const grouped = new Set<string>();
  const member = (node: Node): string => {
    const name = stringIn(node) ?? toText(toValue(node));
    const { span } = node;
    if (!declared.has(name)) {
      found.error('unknown-parameter', `There is no parameter "${name}".`, {
        span,
        hint: didYouMean(name, declared),
      });
    } else if (grouped.has(name)) {
      found.error('bad-parameter-group', `The parameter "${name}" is in a group already.`, { span });
    }
    grouped.add(name);
    return name;
  };

  return section.items.flatMap((item) => {
    const layout = {
      of: 'a parameter group',
      keys: GROUP_KEYS,
      lenient: true,
    };
    const fields = readFields(item, layout, found);
    if (!fields) return [];
    const names = fields.parameters?.value;
    if (names?.kind !== 'list') {
      found.error('bad-parameter-group', 'A parameter group needs a list of parameters.', {
        span: (names ?? item).span,
      });
      return [];
    }
    return {
      label: textOf(fields.label),
      description: textOf(fields.description),
      parameters: names.items.map(member),
    };
  });
}

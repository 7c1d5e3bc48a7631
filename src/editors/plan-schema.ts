import type { DiagnosticData, FilePosition, PlainObject } from '../document/index.ts';
import type { Destination, PlanReport } from '../operations/index.ts';
import { type Change, IMPACT_KINDS, type PropertyChange, type ValueChanges } from '../plan/index.ts';

/** A schema for each field of `T`, so that the compiler asks for a new field to be published. */
type Fields<T> = { readonly [Key in keyof T]-?: PlainObject };

const text = (description: string): PlainObject => ({ type: 'string', description });
const flag = (description: string): PlainObject => ({ type: 'boolean', description });
const anything = (description: string): PlainObject => ({ description });
const oneOf = (...values: readonly string[]): PlainObject => ({ enum: values });
const listOf = (items: PlainObject, description: string): PlainObject => ({
  type: 'array',
  description,
  items,
});

function record<T>(properties: Fields<T>, ...optional: readonly (keyof T)[]): PlainObject {
  const required = Object.keys(properties).filter((key) => !optional.includes(key as keyof T));
  return { type: 'object', properties, required };
}

const CERTAIN = flag('False if it depends on a value that is known only during the run.');

const PLACE_FIELDS: Fields<FilePosition> = {
  file: { type: 'string' },
  line: { type: 'integer' },
  column: { type: 'integer' },
};
const PLACE = record<FilePosition>(PLACE_FIELDS);

const PROPERTY = record<PropertyChange>(
  {
    name: { type: 'string' },
    before: anything('The whole old value. Null if it was not set.'),
    after: anything('The whole new value. Null if it is not set.'),
    effect: oneOf('create', 'update', 'replace', 'refuse'),
    certain: CERTAIN,
    note: text('What the change does, in words.'),
    source: PLACE,
  },
  'note',
  'source',
);

const IMPACT = record<Change['impacts'][number]>(
  { kind: oneOf(...IMPACT_KINDS), certain: CERTAIN, what: text('The disk, the address or the ports.') },
  'what',
);

const LOSS = record<Change['losses'][number]>({
  kind: oneOf('data', 'root-disk'),
  id: text("The cloud's id of what holds it."),
  what: { type: 'string' },
});

const CHANGE = record<Change>(
  {
    resource: text('The address, such as web/0/server.'),
    type: text('As the template has it.'),
    action: oneOf('create', 'import', 'update', 'replace', 'delete', 'forget'),
    certain: CERTAIN,
    reason: text('Why, where the properties do not say.'),
    losesData: flag('It needs --allow-data-loss.'),
    losses: listOf(LOSS, 'What is destroyed for good.'),
    impacts: listOf(IMPACT, 'All that the opening summary counts, the losses included.'),
    givesWay: record<NonNullable<Change['givesWay']>>({
      by: oneOf('release', 'deletion'),
      to: text('The resource that needs what the old object holds.'),
      claim: text('What it holds.'),
      certain: CERTAIN,
    }),
    sideEffects: listOf({ type: 'string' }, 'What stays in the cloud, and what becomes of it, in words.'),
    source: PLACE,
    properties: listOf(PROPERTY, 'The properties that are set or changed.'),
    before: {
      type: ['object', 'null'],
      description: 'All the properties as last applied. Null for a new object, and for a nested stack.',
    },
    after: {
      type: ['object', 'null'],
      description: 'All the properties to apply, with defaults. Null for what goes, and for a nested stack.',
    },
    cause: record<NonNullable<Change['cause']>>(
      {
        resource: text('The resource whose change brings this one about.'),
        property: text('The property of this resource through which it does.'),
      },
      'property',
    ),
    alreadyReplaced: {
      type: 'boolean',
      description: 'It deletes an old object, whose resource has another already.',
    },
    pattern: text("In a group, the address with * for each member's name."),
    passedOn: listOf(
      { type: 'string' },
      'Of an owner whose members change, the properties that it hands to them.',
    ),
  },
  'reason',
  'givesWay',
  'source',
  'cause',
  'pattern',
  'passedOn',
);

const VALUE = record<ValueChanges['outputChanges'][number]>({
  name: { type: 'string' },
  action: oneOf('create', 'update', 'delete'),
  before: anything('The whole old value.'),
  after: anything('The whole new value.'),
  certain: CERTAIN,
});

const STATE_CHANGE: PlainObject = {
  type: 'object',
  required: ['action'],
  properties: {
    action: oneOf('rename', 'move', 'protect', 'unprotect', 'ignore', 'unignore'),
    from: text("The stack's old name, or the old address with any wildcards."),
    to: text('The new one.'),
    count: { type: 'integer', description: 'How many resources move.' },
    fromStack: text('The stack that they come from, if it is another.'),
    toStack: text('The stack that they go to, if it is another.'),
    resource: text('The pattern of "protect" or "ignore_changes".'),
    property: text('The property whose changes are ignored, or no longer.'),
  },
};

const LEFT_OUT = record<PlanReport['leftOut'][number]>({
  resource: { type: 'string' },
  type: { type: 'string' },
  action: text('What a plan for the whole stack would do.'),
});

const IGNORED = record<PlanReport['ignored'][number]>({
  resource: { type: 'string' },
  properties: listOf({ type: 'string' }, 'Those that keep their values.'),
});

const WARNING = record<DiagnosticData>(
  {
    severity: oneOf('error', 'warning'),
    code: { type: 'string' },
    message: { type: 'string' },
    resource: text('The address of the nested resource that it is about.'),
    ...PLACE_FIELDS,
    excerpt: { type: 'string' },
    hint: { type: 'string' },
    related: listOf(PLACE, 'Other positions that are involved, each with a message.'),
  },
  'file',
  'line',
  'column',
  'resource',
  'excerpt',
  'hint',
  'related',
);

const CLOUD = record<Destination>({
  name: { type: ['string', 'null'] },
  authUrl: { type: 'string' },
  project: { type: 'string' },
  projectId: { type: 'string' },
  region: { type: ['string', 'null'] },
  serviceRegions: { type: 'object', additionalProperties: { type: 'string' } },
});

const STACK = record<PlanReport>({
  stack: { type: 'string' },
  cloud: CLOUD,
  parameterChanges: listOf(VALUE, 'The parameters that change. A new stack has none.'),
  renewedMarks: listOf({ type: 'string' }, 'The resources whose objects get a new mark, and nothing else.'),
  outputChanges: listOf(VALUE, 'The outputs that change.'),
  changes: listOf(CHANGE, 'Every resource that changes, at any depth. None is folded or left out.'),
  unchanged: { type: 'integer', description: 'How many resources stay as they are.' },
  stateChanges: listOf(
    STATE_CHANGE,
    'What hearth.yaml changes in the state alone, before any resource changes.',
  ),
  leftOut: listOf(LEFT_OUT, 'The changes that --only and --exclude leave for a later run.'),
  ignored: listOf(IGNORED, 'The changes that ignore_changes holds back.'),
  warnings: listOf(WARNING, 'Every warning, with its repeats.'),
});

/** The JSON Schema of what `hearth plan --json` prints. */
export function planSchema(): PlainObject {
  const stack = { $ref: '#/definitions/stack' };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Hearth plan',
    description:
      'One stack\'s plan, or a project\'s. A secret is "******", and a value that the run will learn is "(known later)". A later release may add fields.',
    anyOf: [stack, record<{ stacks: unknown }>({ stacks: listOf(stack, 'In the order of the run.') })],
    definitions: { stack: STACK },
  };
}

import { didYouMean, EMPTY_DICT, fail, isDict, isUnknown, toText, type Value } from '../../document/index.ts';
import { type Evaluated, type Member, type Secrecy, secrecyAt } from '../../template/index.ts';
import { listOver, mapOver, namesMember } from '../heat/members.ts';
import { checkSizes, defineNested, type NestedView, type Props, p, range } from '../kit/index.ts';
import { type Capacity, scalingBy, startCooldown } from './capacity.ts';
import { membersOf, nestGroup } from './group.ts';
import type { GroupState } from './group-state.ts';

const properties = {
  resource: p.dict({ required: true, onChange: 'update', doc: "A member's type, properties and metadata." }),
  max_size: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
  min_size: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
  cooldown: p.integer({ onChange: 'update', doc: 'Seconds after a change in which signals do nothing.' }),
  desired_capacity: p.integer({
    onChange: 'update',
    history: 'Without it, the group keeps the size that it has.',
    doc: 'The size after any update.',
  }),
  rolling_updates: p.record(
    {
      min_in_service: p.integer({ default: 0, constraints: [range(0)] }),
      max_batch_size: p.integer({ default: 1, constraints: [range(1)] }),
      pause_time: p.number({ default: 0, constraints: [range(0)] }),
    },
    { default: { min_in_service: 0, max_batch_size: 1, pause_time: 0 }, onChange: 'update' },
  ),
};

const attributes = {
  outputs: { type: 'map', doc: "The attribute that follows, by each member's name." },
  outputs_list: { type: 'list', doc: 'The attribute that follows, for each member, oldest first.' },
  current_size: { type: 'integer' },
  refs: { type: 'list' },
  refs_map: { type: 'map' },
} as const;

const DEFINITION_KEYS: readonly Value[] = ['type', 'properties', 'metadata', 'description'];

export const heatGroup = defineNested<typeof properties, GroupState>({
  type: 'OS::Heat::AutoScalingGroup',
  group: { passesOn: ['resource'] },
  doc: 'A group of resources of any type that grows and shrinks between two sizes.',
  properties,
  attributes,
  open: { attributes: true },
  check: (props, report) => checkSizes(props, ['min_size', 'desired_capacity', 'max_size'], report),

  takesMemberEdits: true,
  finish: startCooldown,
  scaling: scalingBy(capacityOf),
  nest(request) {
    const { props } = request;
    const { min_in_service, max_batch_size, pause_time } = props.rolling_updates;
    const rolling = { minInService: min_in_service, batchSize: max_batch_size, pauseSeconds: pause_time };
    const definition = readDefinition(props, request.secrecy);
    if (!definition || Object.values(rolling).some(Number.isNaN)) return undefined;
    return nestGroup(request, { capacity: capacityOf(props), definition, rolling });
  },

  attribute(stack, name, path, state) {
    const members = membersOf(state);
    if (namesMember(name)) return byPosition(stack, members, name, path);
    const reference = (member: string): Evaluated => stack.reference(member);
    switch (name) {
      case 'show':
        return { value: null, secret: false };
      case 'current_size':
        return { value: BigInt(members.length), secret: false };
      // Heat returns these two attributes whole, whatever path follows them.
      case 'refs':
        return listOver(members, reference);
      case 'refs_map':
        return mapOver(members, reference);
      case 'outputs':
      case 'outputs_list': {
        const [inner, ...rest] = path;
        if (inner === undefined)
          fail(
            'incomplete-attribute',
            `"${name}" must be followed by the name of an attribute of the members.`,
          );
        const over = name === 'outputs' ? mapOver : listOver;
        return over(members, (member) => stack.attribute(member, toText(inner), rest));
      }
      default:
        return fail('unknown-output', `OS::Heat::AutoScalingGroup has no attribute "${name}".`, {
          hint:
            didYouMean(name, Object.keys(attributes)) ?? `For the members', write "outputs_list, ${name}".`,
        });
    }
  },
  attributeNames: () => ['current_size', 'refs', 'refs_map'],
});

function capacityOf(props: Props<typeof properties>): Capacity {
  return {
    min: props.min_size,
    max: props.max_size,
    desired: props.desired_capacity,
    cooldown: props.cooldown,
  };
}

/** The members' definition, or `undefined` while too little of it is known. */
function readDefinition(
  { resource }: Props<typeof properties>,
  secrecy: Secrecy,
): Omit<Member, 'name'> | undefined {
  const other = [...resource.keys()].find((key) => !DEFINITION_KEYS.includes(key));
  if (other !== undefined)
    fail('not-deployable', `Hearth cannot deploy a group whose "resource" has "${other}" yet.`);
  const type = resource.get('type') ?? '';
  const given = resource.get('properties') ?? EMPTY_DICT;
  if (isUnknown(type) || isUnknown(given)) return undefined;
  if (!isDict(given)) fail('wrong-type', 'The "properties" of a group\'s "resource" must be a map.');
  return {
    type: toText(type),
    properties: given,
    metadata: resource.get('metadata'),
    secrecy: secrecyAt(secrecy, 'resource'),
  };
}

/** `resource.N` is the member in the Nth place. Its attribute follows after a dot, or starts the path. */
function byPosition(
  stack: NestedView,
  members: string[],
  attribute: string,
  path: readonly Value[],
): Evaluated {
  const [, position = '', ...dotted] = attribute.split('.');
  const member = /^-?\d+$/.test(position) ? members.at(Number(position)) : undefined;
  if (member === undefined) fail('unknown-member', `The group has no member in the place "${position}".`);
  const [name, ...rest] = dotted.length > 0 ? [dotted.join('.'), ...path] : path;
  return name === undefined ? stack.reference(member) : stack.attribute(member, toText(name), rest);
}

import { toPlain } from '../../src/document/index.ts';
import { findType, type Property } from '../../src/resources/index.ts';
import type { SeededRandom } from './seeded-random.ts';

const NEEDS_ADMIN = [
  'tenant_id',
  'shared',
  'dhcp_agent_ids',
  'l3_agent_id',
  'l3_agent_ids',
  'distributed',
  'ha',
  'mac_address',
  'binding:vnic_type',
];
const NEEDS_AN_EXTENSION = ['dns_name', 'dns_domain', 'availability_zone_hints', 'propagate_uplink_status'];
const NEEDS_THE_CLOUDS_OWN_NAMES = [
  'availability_zone',
  'scheduler_hints',
  'value_specs',
  'device_id',
  'device_owner',
];
const NEVER_DRAWN = new Set([...NEEDS_ADMIN, ...NEEDS_AN_EXTENSION, ...NEEDS_THE_CLOUDS_OWN_NAMES]);

/**
 * Values for the properties of `type` that its schema alone says enough about. One whose result
 * hangs on history is the same in every version.
 * @param wired The properties that the caller gives, or leaves out with `undefined`.
 */
export function drawProperties(random: SeededRandom, resource: string, type: string, wired: object) {
  const drawn = Object.entries(findType(type)?.properties ?? {}).flatMap(([name, property]) => {
    const { lookup, renamedTo, undeployable, unimplemented, history, required } = property;
    if (name in wired || NEVER_DRAWN.has(name) || lookup || renamedTo || undeployable || unimplemented)
      return [];
    const options = optionsFor(property, resource);
    if (options.length === 0) return [];
    // Without this, nearly every update would replace nearly everything.
    const settled =
      history || (property.onChange !== 'update' && random.fixed.often(`${resource} settled`, 3));
    return [
      [
        name,
        (settled ? random.fixed : random).pick(
          `${resource} ${name}`,
          required ? options : [undefined, ...options],
        ),
      ],
    ];
  });
  return { ...Object.fromEntries(drawn), ...wired };
}

function optionsFor({ type, constraints = [], items, fields }: Property, resource: string): unknown[] {
  const allowed = constraints.find((constraint) => constraint.kind === 'values')?.allowed.map(toPlain);
  if (allowed) return type === 'list' ? allowed.map((value) => [value]) : allowed;
  if (constraints.some(({ kind }) => kind === 'custom' || kind === 'pattern') || fields) return [];
  switch (type) {
    case 'boolean':
      return [true, false];
    case 'integer':
    case 'number':
      return [1, 2];
    case 'list':
      return items?.type === 'string' && !items.lookup ? [[], ['red'], ['red', 'blue']] : [];
    case 'map':
      return [{}, { colour: 'red' }, { colour: 'blue', size: 'large' }];
    default:
      return [`${resource}-one`, `${resource}-two`];
  }
}

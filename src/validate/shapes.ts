import { UNKNOWN, type Value } from '../document/index.ts';
import type { Attribute, ResourceType } from '../resources/index.ts';
import { UnknownCollection } from '../template/index.ts';

export const listOf = (item?: Value): Value => new UnknownCollection('list', item);
export const mapOf = (item?: Value): Value => new UnknownCollection('map', item);

/** The attributes that templates reach into by several steps, and so can stop short in. */
const DEEP_SHAPES: ReadonlyMap<string, Value> = new Map([
  ['OS::Nova::Server networks', mapOf(listOf())],
  ['OS::Nova::Server addresses', mapOf(listOf(mapOf()))],
  ['OS::Neutron::Port fixed_ips', listOf(mapOf())],
  ['OS::Neutron::Port subnets', listOf(mapOf())],
]);

/** What can be said of an attribute's value before its resource exists. */
export function shapeOf({ type }: ResourceType, name: string, attribute: Attribute | undefined): Value {
  const kind = attribute?.type;
  const isCollection = kind === 'list' || kind === 'map';
  return DEEP_SHAPES.get(`${type} ${name}`) ?? (isCollection ? new UnknownCollection(kind) : UNKNOWN);
}

import { compareText, didYouMean, nearest } from '../document/index.ts';
import { types as aodh } from './aodh/index.ts';
import { types as aws } from './aws/index.ts';
import { types as barbican } from './barbican/index.ts';
import { types as cinder } from './cinder/index.ts';
import { types as described } from './described/index.ts';
import { stockTemplates } from './described/stock-templates.ts';
import { types as designate } from './designate/index.ts';
import { types as glance } from './glance/index.ts';
import { types as guest } from './guest/index.ts';
import { types as heat, remoteStack } from './heat/index.ts';
import { types as keystone } from './keystone/index.ts';
import type { ResourceType } from './kit/index.ts';
import { types as magnum } from './magnum/index.ts';
import { types as manila } from './manila/index.ts';
import { types as neutron } from './neutron/index.ts';
import { types as nova } from './nova/index.ts';
import { types as octavia } from './octavia/index.ts';
import { types as scaling } from './scaling/index.ts';
import { types as swift } from './swift/index.ts';

export { templateResource } from './heat/index.ts';

const listedTypes = [
  aodh,
  aws,
  barbican,
  cinder,
  described,
  designate,
  glance,
  guest,
  heat,
  keystone,
  magnum,
  manila,
  neutron,
  nova,
  octavia,
  scaling,
  swift,
].flat();
const typesByName = new Map(
  [...listedTypes, ...stockTemplates, remoteStack].map((type) => [type.type, type]),
);

/** Registers a plug-in's type, which is from then on like any other. */
export function addType(type: ResourceType): void {
  listedTypes.push(type);
  typesByName.set(type.type, type);
}

/** No plug-in may have such a name, so that no later release can clash with one. */
export function isReservedName(name: string): boolean {
  return /^(OS|AWS)::/.test(name);
}

/** The type of exactly this name. The environment resolves aliases before this is called. */
export function findType(name: string): ResourceType | undefined {
  return typesByName.get(name);
}

/** Every type in order of name, hidden ones included. */
export function allTypes(): ResourceType[] {
  return listedTypes.toSorted((left, right) => compareText(left.type, right.type));
}

/** A hint for an unknown type name. Names share long prefixes, so the last part is compared on its own. */
export function suggestType(name: string): string | undefined {
  const [namespace, noun] = partsOf(name);
  const names = allTypes().map(({ type }) => type);
  const sharing = (test: (namespace: string, noun: string) => unknown): string[] =>
    names.filter((other) => test(...partsOf(other)));
  const isNear = (word: string, other: string): boolean =>
    word === '' || nearest(word, [other]) !== undefined;

  const misspelt = sharing((space, other) => noun !== '' && isNear(noun, other) && isNear(namespace, space));
  if (misspelt.length > 0) return didYouMean(name, misspelt) ?? `Did you mean "${misspelt[0]}"?`;
  // A name in the user's own namespace is not a misspelling of one of Heat's.
  if (sharing((space) => space === namespace).length === 0) return undefined;
  const [guess] = [
    ...sharing((space, other) => space === namespace && noun.startsWith(other)),
    ...sharing((space, other) => other === noun && space[0] === namespace[0]),
  ];
  return guess && `Did you mean "${guess}"?`;
}

function partsOf(name: string): [namespace: string, noun: string] {
  const parts = name.split(/:+/);
  return [parts.slice(0, -1).join(' '), parts.at(-1) ?? ''];
}

import { compareText } from '../document/index.ts';
import { types as cinder } from './cinder/index.ts';
import { types as described } from './described/index.ts';
import { stockTemplates } from './described/stock-templates.ts';
import { types as heat } from './heat/index.ts';
import type { ResourceType } from './kit/index.ts';
import { types as neutron } from './neutron/index.ts';
import { types as nova } from './nova/index.ts';

export { templateResource } from './heat/index.ts';

const types = [...cinder, ...described, ...heat, ...neutron, ...nova];
const typesByName = new Map([...types, ...stockTemplates].map((type) => [type.type, type]));

/** The built-in type of exactly this name. Aliases are the environment's business. */
export function findType(name: string): ResourceType | undefined {
  return typesByName.get(name);
}

/** In order of name, hidden ones included. */
export function allTypes(): ResourceType[] {
  return types.toSorted((left, right) => compareText(left.type, right.type));
}

import { containsUnknown, type Dict, isDict, keyText } from '../../../document/index.ts';
import { mergeSecrecy, type Secrecy, secrecyAt, secrecyOfParts } from '../../../template/index.ts';
import { mapOver } from '../../heat/members.ts';
import { paceMembers, readPolicy } from '../../heat/resource-group/batches.ts';
import { defineNested, type NestedType, p, partAt, range, type Schema } from '../../kit/index.ts';
import { STANDARD_OUTPUTS } from './outcome.ts';
import { deploymentFields, inputFields } from './schema.ts';
import { DEPLOYMENT_TYPES } from './views.ts';

const pacing = p.record({
  max_batch_size: p.integer({ default: 1, constraints: [range(1)] }),
  pause_time: p.number({ default: 0, constraints: [range(0)] }),
});

const PLURALS = new Map(STANDARD_OUTPUTS.map((name) => [`${name}s`, name]));

function defineGroup(memberType: string, doc: string, fields: Schema): NestedType {
  return defineNested({
    type: `${memberType}Group`,
    doc,
    properties: {
      servers: p.map({ required: true, onChange: 'update', doc: "Servers' ids, by any names." }),
      ...fields,
    },
    updatePolicy: { rolling_update: pacing, batch_create: pacing },
    attributes: Object.fromEntries([...PLURALS.keys()].map((name) => [name, { type: 'map' }])),
    open: { attributes: true },
    group: { passesOn: Object.keys(fields) },

    nest({ values, secrecy, updatePolicy, existing }) {
      const servers = values.get('servers');
      if (!isDict(servers) || containsUnknown(updatePolicy)) return undefined;
      const shared = [...values].filter(([key]) => key !== 'servers');
      const members = [...servers].map(([name, server]) => ({
        name: keyText(name),
        type: memberType,
        properties: new Map([...shared, ['server', server]]) as Dict,
        secrecy: secrecyOfMember(secrecy, keyText(name)),
      }));
      const names = members.map(({ name }) => name);
      return {
        ...paceMembers(readPolicy(updatePolicy), names, existing),
        template: { kind: 'members', members },
      };
    },

    attribute(stack, name, path) {
      const ofEach = PLURALS.get(name) ?? name;
      const all = mapOver(stack.members, (member) => stack.attribute(member, ofEach, []));
      return partAt(all, path);
    },
    attributeNames: () => [...PLURALS.keys()],
  });
}

function secrecyOfMember(ofGroup: Secrecy, name: string): Secrecy {
  const ofServer = secrecyOfParts([['server', secrecyAt(ofGroup, 'servers', name)]]);
  return secrecyOfParts([['properties', mergeSecrecy(ofGroup, ofServer)]]);
}

/** A template can move from the old name to the new one with nothing replaced. */
function withOldName(group: NestedType): NestedType[] {
  const type = group.type.replace(/Group$/, 's');
  return [
    group,
    { ...group, type, doc: `The old name of ${group.type}.`, support: 'hidden', sameAs: group.type },
  ];
}

export const deploymentGroups: readonly NestedType[] = [
  defineGroup(DEPLOYMENT_TYPES[0], 'Applies one software config to several servers.', deploymentFields),
  defineGroup(DEPLOYMENT_TYPES[1], 'Applies one structured config to several servers.', {
    ...deploymentFields,
    ...inputFields,
  }),
].flatMap(withOldName);

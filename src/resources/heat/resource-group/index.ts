import {
  containsUnknown,
  type Dict,
  EMPTY_DICT,
  fromPlain,
  isDict,
  isList,
  toText,
  type Value,
} from '../../../document/index.ts';
import { type Member, type Secrecy, secrecyAt } from '../../../template/index.ts';
import { defineNested, LATER, length, oneOf, type Props, p, range } from '../../kit/index.ts';
import { applyEdits, editsNote, type WithMemberEdits } from '../member-edits.ts';
import { digestsOf, groupAttribute, mapOver } from '../members.ts';
import { paceMembers, readPolicy, temporariesNeeded, updatePolicy } from './batches.ts';
import {
  adoptedRemovals,
  memberNames,
  type Removals,
  resolveRemovals,
  unmatchedEntries,
} from './removals.ts';

/** The most members that a group may have. `docs/limits.md` lists it for users. */
export const MAX_COUNT = 10_000;

const properties = {
  count: p.integer({ default: 1, onChange: 'update', constraints: [range(0)] }),
  index_var: p.string({
    doc: "The text that stands for a member's index in its properties.",
    default: '%index%',
    constraints: [length(3)],
  }),
  resource_def: p.record(
    { type: p.string({ required: true }), properties: p.dict(), metadata: p.dict() },
    { required: true, onChange: 'update' },
  ),
  removal_policies: p.listOf(p.record({ resource_list: p.list({ default: [] }) }), {
    doc: 'The members to do without, by index or by reference.',
    default: [],
    onChange: 'update',
    history: 'a removed index is not used again until removal_policies_mode is "update"',
  }),
  removal_policies_mode: p.string({
    doc: 'Whether removal_policies adds to the earlier removals or takes their place.',
    default: 'append',
    onChange: 'update',
    constraints: [oneOf('append', 'update')],
  }),
};

interface ResourceGroupData extends Removals, WithMemberEdits {
  /** The digest of the definition that every member last had. */
  readonly digest?: string;
}

const SHAPING = ['count', 'index_var', 'removal_policies', 'removal_policies_mode'];

export const resourceGroup = defineNested<typeof properties, ResourceGroupData>({
  type: 'OS::Heat::ResourceGroup',
  group: { passesOn: ['resource_def'] },
  doc: 'A number of resources with one definition, named by their index.',
  properties,
  updatePolicy,
  attributes: {
    refs: { type: 'list' },
    refs_map: { type: 'map' },
    attributes: { type: 'map' },
    removed_rsrc_list: { type: 'list' },
  },
  open: { attributes: true },

  check({ count }, report) {
    if (count > MAX_COUNT) {
      report(['count'], `A group has at most ${MAX_COUNT} members.`, 'Use several groups.');
    }
  },

  needsHeatAttributes: true,
  takesMemberEdits: true,
  nest({ props, values, secrecy, updatePolicy, data, existing, purpose, fromHeat, willCopy }) {
    const deciding = [updatePolicy, ...SHAPING.map((key) => values.get(key))];
    if (deciding.some(containsUnknown) || props.resource_def.type === LATER) return undefined;

    const listed = props.removal_policies.flatMap((policy) =>
      policy.resource_list.map(fromPlain).map(toText),
    );
    const append = props.removal_policies_mode === 'append';
    const removals = resolveRemovals({
      listed,
      append,
      earlier: fromHeat ? adoptedRemovals(fromHeat) : data,
      existing,
    });
    const names = memberNames(props.count, removals);
    const policy = readPolicy(updatePolicy);
    const { digest, ofAnyFile } = digestsOf(props.resource_def.type, props.resource_def.properties ?? null);
    const isRedefined = ![digest, ofAnyFile].includes(data?.digest ?? digest);
    const spares = isRedefined ? temporariesNeeded(policy, names, existing) : 0;
    const regular = new Set(names);
    const surplus = isRedefined ? [...existing.keys()].filter((name) => !regular.has(name)) : [];
    // A view includes the temporary members that exist, since their guests may ask for metadata.
    const temporary =
      purpose === 'view'
        ? surplus
        : memberNames(spares, { ...removals, names: [...removals.names, ...names, ...existing.keys()] });
    const all = [...names, ...temporary];
    willCopy?.(props.resource_def.properties ?? null, all.length);
    const spareNote =
      spares > 0 && `min_in_service needs these members until the run ends: ${temporary.join(', ')}`;
    const defined = all.map((name) => defineMember(props, secrecy, name));
    const { members, edits } = applyEdits(defined, data?.edits);
    return {
      ...paceMembers(policy, all, existing),
      template: { kind: 'members', members },
      temporary,
      data: { ...removals, digest: fromHeat ? ofAnyFile : digest, ...(edits && { edits }) },
      warnings: unmatchedEntries(listed, removals).map((entry) => ({
        code: 'no-such-member',
        path: ['removal_policies'],
        message: `"${entry}" in removal_policies has never matched a member, so it removes nothing.`,
        hint: 'Give an index, or a reference that the attribute "refs_map" shows. A smaller count removes the highest index.',
      })),
      note:
        [historyNote(removals, listed), spareNote, editsNote(edits)].filter(Boolean).join('; ') || undefined,
    };
  },

  attribute(stack, name, path, data) {
    // Heat returns these two attributes whole, whatever path follows them.
    if (name === 'refs_map') return mapOver(stack.members, (member) => stack.reference(member));
    if (name === 'removed_rsrc_list') return { value: data?.names ?? [], secret: false };
    return groupAttribute(stack, name, path);
  },
  attributeNames: () => ['refs', 'refs_map', 'removed_rsrc_list'],
});

function defineMember(
  { resource_def, index_var }: Props<typeof properties>,
  secrecy: Secrecy,
  name: string,
): Member {
  // A null property is left out, so a nested template's default applies.
  const given = [...(resource_def.properties ?? EMPTY_DICT)].filter(([, value]) => value !== null);
  return {
    name,
    type: resource_def.type,
    properties: withIndex(new Map(given), index_var, name) as Dict,
    writtenProperties: new Map(given),
    metadata: resource_def.metadata ?? EMPTY_DICT,
    secrecy: secrecyAt(secrecy, 'resource_def'),
  };
}

function withIndex(value: Value, variable: string, index: string): Value {
  if (typeof value === 'string') return value.replaceAll(variable, index);
  if (isList(value)) return value.map((item) => withIndex(item, variable, index));
  if (!isDict(value)) return value;
  return new Map([...value].map(([key, item]) => [key, withIndex(item, variable, index)]));
}

function historyNote({ names, references }: Removals, listed: readonly string[]): string | undefined {
  const members = new Map(references);
  const explained = new Set(listed.map((entry) => members.get(entry) ?? entry));
  const earlier = names.filter((name) => !explained.has(name));
  return earlier.length > 0
    ? `skips the indexes that earlier updates removed: ${earlier.join(', ')}`
    : undefined;
}

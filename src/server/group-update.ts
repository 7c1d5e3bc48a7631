import {
  type Dict,
  EMPTY_DICT,
  fail,
  identical,
  isDict,
  isList,
  parseDocument,
  Source,
  toText,
  toValue,
  type Value,
} from '../document/index.ts';
import { type StackView, templateOf } from '../operations/index.ts';
import { encodeValue, type RequestOf } from '../state/index.ts';
import { DIALECTS } from '../template/index.ts';
import { typeNamed } from '../tree/index.ts';
import { INPUT_KEYS } from './inputs.ts';
import { badRequest, isEmpty, mapIn } from './request.ts';

const FUNCTIONS: ReadonlySet<Value> = new Set(DIALECTS.flatMap(({ functions }) => [...functions.keys()]));

/** Whether this is the own stack of a group whose members can be changed one by one. */
export function takesMemberEdits({ owner }: StackView): boolean {
  const type = owner && typeNamed(owner.type);
  return type?.kind === 'nested' && type.takesMemberEdits === true;
}

/** Reads an update of a group's own stack, which sends back the group's template with some members' properties changed. */
export async function memberEditsIn(view: StackView, body: Dict): Promise<RequestOf<'edit-members'>> {
  const other = [...INPUT_KEYS, 'tags'].find((key) => key !== 'template' && !isEmpty(body.get(key)));
  if (other) refuse(`takes no "${other}"`);
  const current = (await templateOf(view)) as Dict;
  const template = templateIn(body) ?? current;
  const section = [...template.keys()].find((key) => !current.has(key) && !isEmpty(template.get(key)));
  if (section !== undefined) refuse(`takes no section "${toText(section)}"`);

  const [before, after] = [mapIn(current, 'resources'), mapIn(template, 'resources')];
  if (before.size !== after.size || [...after.keys()].some((name) => !before.has(name)))
    refuse('must keep the members that it has');
  const properties = [...before.keys()].map(toText).flatMap((name) => {
    const changed = changedProperties(name, mapIn(before, name), mapIn(after, name));
    return changed ? [[name, encodeValue(changed)] as const] : [];
  });
  return { kind: 'edit-members', key: view.owner?.key ?? '', properties };
}

function templateIn(body: Dict): Dict | undefined {
  const given = body.get('template') ?? undefined;
  const template =
    typeof given === 'string' ? toValue(parseDocument(new Source('(template)', given))) : given;
  return template === undefined || isDict(template) ? template : badRequest('"template" must be a map.');
}

function changedProperties(name: string, before: Dict, after: Dict): Dict | undefined {
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (key !== 'properties' && !identical(before.get(key) ?? null, after.get(key) ?? null))
      refuse(`cannot change the "${toText(key)}" of "${name}"`);
  }
  const [old, properties] = [before.get('properties') ?? EMPTY_DICT, mapIn(after, 'properties')];
  if (identical(old, properties)) return undefined;
  const calls = [...properties.values()].some(hasCall);
  return calls ? refuse(`takes values for "${name}", and no functions`) : properties;
}

function hasCall(value: Value): boolean {
  if (isList(value)) return value.some(hasCall);
  if (!isDict(value)) return false;
  return [...value].some(([key, inner]) => (value.size === 1 && FUNCTIONS.has(key)) || hasCall(inner));
}

function refuse(demand: string): never {
  return fail('not-enabled', `An update of a group's own stack ${demand}.`, {
    hint: "It changes members' properties. For anything else, update the root stack.",
  });
}

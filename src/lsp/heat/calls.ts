import { CompletionItemKind } from 'vscode-languageserver';
import type { Node } from '../../document/index.ts';
import { isRemoved, stringIn, usageOf } from '../../template/index.ts';
import { code, plain } from '../text/markdown.ts';
import type { Place } from '../text/places.ts';
import { fileNames } from './file-names.ts';
import { type Name, values } from './name.ts';
import { entriesOf, type TemplateView } from './template-view.ts';
import type { Types } from './types.ts';

/** A group's attributes that are followed by one of its members'. */
const MEMBER_ATTRIBUTES = ['attributes', 'outputs', 'outputs_list'];

/** The functions of the template's version, if the place could be the one key of a call. */
export function functionNames(template: TemplateView, place: Place, isCondition: boolean): Name[] {
  const holder = place.nodes.at(-1);
  if (!place.isKey || holder?.kind !== 'map' || holder.entries.size > 1) return [];
  const { functions, conditionFunctions } = template.dialect;
  return [...(isCondition ? conditionFunctions : functions)].map(([label, meaning]) => ({
    label,
    kind: CompletionItemKind.Function,
    detail: 'function',
    isHidden: isRemoved(meaning),
    doc: () =>
      isRemoved(meaning)
        ? plain(`This version no longer has it. Write ${meaning.successor} instead.`)
        : code(`${label}: ${usageOf(meaning)}`),
  }));
}

/** Whether the place is inside the first argument of an `if`. */
export function isInTest({ dialect }: TemplateView, { keys }: Place): boolean {
  return keys.some((key, index) => isIf(dialect.functions.get(String(key))) && keys[index + 1] === 0);
}

export function isIf(meaning: unknown): boolean {
  return meaning === 'if' || meaning === 'if-with-optional-else';
}

/** What a value may name, or `undefined` if it is no function's argument. */
export function argumentNames(
  template: TemplateView,
  types: Types,
  place: Place,
  isCondition: boolean,
): Name[] | undefined {
  const { keys, nodes, text } = place;
  const last = keys.at(-1);
  const depth = keys.length - (typeof last === 'number' ? 2 : 1);
  const position = typeof last === 'number' ? last : 0;
  const name = String(keys[depth]);
  const { functions, conditionFunctions } = template.dialect;
  const meaning = (isCondition ? conditionFunctions.get(name) : undefined) ?? functions.get(name);
  if (place.isKey || !meaning || entriesOf(nodes[depth]).size !== 1) return undefined;

  if (isIf(meaning)) return position === 0 ? template.conditions : undefined;
  if (typeof meaning === 'string') return template.conditions;
  if (isRemoved(meaning)) return [];
  if (name === 'get_file') return fileNames(template.path, text);
  const reads = meaning.reads?.([])?.of;
  if (reads === 'attribute' && position > 0)
    return attributeNames(template, types, nodes[depth + 1], place, position);
  if (!reads || position > 0) return [];
  const parameters = [...template.parameters, ...values(template.vocabulary.pseudoParameters)];
  if (reads === 'either') return [...template.resources, ...parameters];
  return reads === 'parameter' ? parameters : template.resources;
}

function attributeNames(
  template: TemplateView,
  types: Types,
  args: Node | undefined,
  { text }: Place,
  position: number,
): Name[] {
  const [name = '', attribute = ''] = args?.kind === 'list' ? args.items.map(stringIn) : [];
  const resource = types.resource(template, name);
  if (position === 1) return types.attributes(resource, text);
  const isOfMembers = resource && position === 2 && MEMBER_ATTRIBUTES.includes(attribute);
  return isOfMembers ? types.attributes(types.member(resource), text) : [];
}

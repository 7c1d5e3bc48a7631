import { dirname, resolve } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import { child, type Node } from '../../document/index.ts';
import { PROJECT_FIELDS, STACK_FIELDS, TARGET_FIELDS } from '../../project/index.ts';
import { stringIn } from '../../template/index.ts';
import type { Key, Place } from '../text/places.ts';
import { parameterNames } from './environment-names.ts';
import { fileNames } from './file-names.ts';
import { hidden, type Name, prefixed } from './name.ts';
import { schemaNames } from './schema.ts';
import { entriesOf, type TemplateView } from './template-view.ts';
import type { Types } from './types.ts';

/** What may be written at a place of `hearth.yaml`. */
export function projectNames(path: string, place: Place, types: Types): Name[] {
  const { keys, isKey, text } = place;
  const [root] = place.nodes;
  const isInTarget = keys[0] === 'targets';
  const [section, stack, setting, ...below] = isInTarget ? keys.slice(2) : keys;
  const stacks = keysOf(child(root, 'stacks'));

  if (keys[0] === 'default_target') return keysOf(child(root, 'targets'));
  if (isInTarget && keys.length === 1) return hidden(keysOf(child(root, 'targets')));
  if (section !== 'stacks')
    return isInTarget
      ? schemaNames(TARGET_FIELDS, keys.slice(2), isKey)
      : schemaNames(PROJECT_FIELDS, keys, isKey);
  if (stack === undefined) return isKey && isInTarget ? stacks : hidden(stacks);

  const templatesOf = (key: Key): TemplateView[] => {
    const sections = isInTarget ? [place.nodes[2], root] : [root];
    const [file] = sections.flatMap(
      (node) => stringIn(child(child(child(node, 'stacks'), String(key)), 'template')) ?? [],
    );
    return file === undefined ? [] : [types.template(resolve(dirname(path), file)) ?? []].flat();
  };
  const others = stacks.filter(({ label }) => label !== stack);
  switch (setting) {
    case 'template':
    case 'environments':
      return isKey ? [] : fileNames(path, text);
    case 'depends_on':
      return isKey ? [] : others;
    case 'parameters':
      return parameterNames(templatesOf(stack), below, isKey);
    case 'parameters_from_env':
      return isKey ? parameterNames(templatesOf(stack), below, true) : [];
    case 'parameters_from_stacks':
      if (isKey) return parameterNames(templatesOf(stack), below, true);
      return others.flatMap(({ label }) =>
        prefixed(
          `${label}/`,
          templatesOf(label).flatMap(({ outputs }) => outputs),
        ),
      );
    default:
      return schemaNames(STACK_FIELDS, setting === undefined ? [] : [setting, ...below], isKey);
  }
}

function keysOf(map: Node | undefined): Name[] {
  return [...entriesOf(map)].map(([label, { keySpan }]) => ({
    label,
    kind: CompletionItemKind.Module,
    declaredAt: keySpan,
  }));
}

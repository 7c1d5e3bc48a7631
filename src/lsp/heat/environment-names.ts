import {
  ENVIRONMENT_SECTIONS,
  HOOKS,
  isTemplateName,
  RESTRICTED_ACTIONS,
  STRATEGIES,
} from '../../template/index.ts';
import type { Key, Place } from '../text/places.ts';
import { hidden, keywords, type Name, values } from './name.ts';
import { TemplateView } from './template-view.ts';
import type { Types } from './types.ts';

const RULE_WORDS: ReadonlyMap<Key | undefined, readonly string[]> = new Map([
  ['hooks', HOOKS],
  ['restricted_actions', RESTRICTED_ACTIONS],
]);

/** The templates that an environment is used with. */
export interface Audience {
  readonly roots: readonly TemplateView[];
  /** With all that they nest. */
  all(): readonly TemplateView[];
}

/** What may be written at a place of an environment. */
export function environmentNames(path: string, place: Place, types: Types, audience: Audience): Name[] {
  const { keys, isKey } = place;
  const [section, ...below] = keys;
  switch (section) {
    case undefined:
      return isKey ? keywords(ENVIRONMENT_SECTIONS) : [];
    case 'parameters':
      return parameterNames(audience.roots, below, isKey);
    case 'parameter_defaults':
      return parameterNames(audience.all(), below, isKey);
    case 'parameter_merge_strategies':
      return isKey
        ? [...keywords(['default']), ...parameterNames(audience.all(), below, true)]
        : values(STRATEGIES);
    case 'encrypted_param_names':
      return isKey ? [] : audience.roots.flatMap(({ parameters }) => parameters);
    case 'resource_registry':
      return registryNames(path, place, types, audience);
    default:
      return [];
  }
}

/** In a map that gives parameters their values. */
export function parameterNames(
  templates: readonly TemplateView[],
  keys: readonly Key[],
  isKey: boolean,
): Name[] {
  if (isKey) return keys.length === 0 ? templates.flatMap(({ parameters }) => parameters) : [];
  return keys.length === 1 ? templates.flatMap((template) => template.valuesOf(String(keys[0]))) : [];
}

function registryNames(path: string, { keys, isKey, text }: Place, types: Types, audience: Audience): Name[] {
  const words = RULE_WORDS.get(keys.findLast((key) => typeof key === 'string'));
  if (words) return isKey ? [] : values(words);
  if (!isKey) return types.names(path, text);
  if (keys[1] !== 'resources') {
    const known = types
      .names(path, text)
      .filter(({ label }) => !isTemplateName(label) && !label.endsWith('/'));
    const used = audience.all().flatMap(({ resources }) => resources.flatMap(({ detail }) => detail ?? []));
    return [
      ...keywords(['resources', 'base_url']),
      ...known,
      ...values(used.filter((name) => !isTemplateName(name))),
    ];
  }
  const templates = keys
    .slice(2)
    .reduce<readonly TemplateView[]>(
      (owners, name) =>
        owners
          .map((owner) => types.resource(owner, String(name))?.type)
          .filter((type) => type instanceof TemplateView),
      audience.roots,
    );
  const rules = keywords(['hooks', 'restricted_actions']);
  return [...templates.flatMap(({ resources }) => resources), ...(keys.length > 2 ? rules : hidden(rules))];
}

import { type Dict, dict, isDict, isList, type Scalar, toJson, type Value } from '../../document/index.ts';
import { type Dialect, isTemplateName } from '../../template/index.ts';
import type { Names } from '../names.ts';

/** Calls `visit` for every entry of every map in `value`. */
export function eachEntry(value: Value | undefined, visit: (key: Scalar, value: Value) => void): void {
  if (isList(value)) for (const item of value) eachEntry(item, visit);
  for (const [key, item] of isDict(value) ? value : []) {
    visit(key, item);
    eachEntry(item, visit);
  }
}

export function sectionOf(template: Dict, name: string): Dict {
  const section = template.get(name);
  return isDict(section) ? section : new Map();
}

/** The parameters, resources and files that a template refers to but does not define. */
export interface MissingNames {
  /** The missing parameters, with their HOT types. */
  readonly parameters: ReadonlyMap<string, 'json' | 'string' | 'number'>;
  readonly resources: ReadonlySet<string>;
  /** The files, each with placeholder text. */
  readonly files: ReadonlyMap<string, string>;
}

export function missingNamesOf(hot: Dict, names: Names): MissingNames {
  const needs = { parameters: new Map(), resources: new Set<string>(), files: new Map<string, string>() };
  const [parameters, resources] = [sectionOf(hot, 'parameters'), sectionOf(hot, 'resources')];
  eachEntry(hot, (key, args) => {
    const all = isList(args) ? args : [args];
    for (const name of key === 'depends_on' ? all : all.slice(0, 1)) {
      if (typeof name !== 'string') continue;
      if (key === 'get_file' || (key === 'type' && isTemplateName(name))) needs.files.set(name, `(${name})`);
      if (key === 'get_param' && !parameters.has(name) && !name.startsWith('OS::')) {
        const type = names.typeOf('parameter', name)?.toLowerCase() ?? 'string';
        needs.parameters.set(name, type === 'string' || type === 'number' ? type : 'json');
      }
      const readsResource = key === 'get_resource' || key === 'get_attr' || key === 'depends_on';
      if (readsResource && !resources.has(name)) needs.resources.add(name);
    }
  });
  return needs;
}

/** Completes a fragment with stubs for what merging would supply, so that it can be evaluated on its own. */
export function withStubs(template: Dict, dialect: Dialect, needs: MissingNames): string {
  const inDialect = (word: string): string =>
    dialect.family === 'hot' ? word : word.charAt(0).toUpperCase() + word.slice(1);
  const ofType = (type: string): Dict => dict({ [inDialect('type')]: type });
  const asResource = (resource: Value): Value => {
    if (!isDict(resource) || resource.get(inDialect('type')) !== 'FileInclude') return resource;
    return new Map(ofType('FileInclude')).set(
      inDialect('properties'),
      sectionOf(resource, inDialect('parameters')),
    );
  };

  const whole = new Map(withoutMergeSyntax(template) as Dict).set(dialect.versionKey, dialect.version);
  const parameters = new Map(sectionOf(whole, inDialect('parameters')));
  for (const [name, type] of needs.parameters) parameters.set(name, ofType(inDialect(type)));
  const resources = new Map(
    [...sectionOf(whole, inDialect('resources'))].map(([name, each]) => [name, asResource(each)]),
  );
  for (const name of needs.resources) resources.set(name, ofType('OS::Heat::None'));
  return toJson(whole.set(inDialect('parameters'), parameters).set(inDialect('resources'), resources));
}

function withoutMergeSyntax(value: Value): Value {
  if (isList(value)) return value.map(withoutMergeSyntax);
  if (!isDict(value)) return value;
  if (value.has('Merge::Map')) return [...sectionOf(value, 'Merge::Map').values()].map(withoutMergeSyntax);
  return new Map(
    [...value].filter(([key]) => key !== '__include__').map(([key, item]) => [key, withoutMergeSyntax(item)]),
  );
}

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Diagnostics, EMPTY_DICT, fail, isError, Source } from '../../document/index.ts';
import { GLOBAL_SCHEME, isGlobalName } from '../../operations/index.ts';
import { findType, type PropertyType } from '../../resources/index.ts';
import {
  type Blueprint,
  entriesIn,
  gatherEnvironments,
  type ParameterType,
  readEnvironmentFile,
  type StackInputs,
} from '../../template/index.ts';
import { checkInputs, outlineOf } from '../../validate/index.ts';
import type { ShownType } from '../present/types.ts';

type Files = Pick<StackInputs, 'environments' | 'files'>;

/** The operator's environments, and the templates that they name. */
export interface GlobalEnvironment extends Files {
  /** The type names that its resource registry defines. */
  readonly types: ReadonlyMap<string, ShownType>;
}

const PROPERTY_TYPES: Readonly<Record<ParameterType, PropertyType>> = {
  string: 'string',
  number: 'number',
  boolean: 'boolean',
  comma_delimited_list: 'list',
  json: 'map',
};

/** Reads the folder's YAML files, in order of name. */
export async function readGlobalEnvironment(folder: string): Promise<GlobalEnvironment> {
  const read = await gatherEnvironments(yamlFilesIn(folder));
  const found = new Diagnostics();
  for (const finding of checkInputs(using(read, [])).filter(isError)) found.add(finding);
  const names = read.environments.flatMap((name) =>
    mappedNames(new Source(name, read.files.get(name) ?? ''), found),
  );
  found.throwIfErrors();

  // These files get a URL scheme of their own, so that a client's `file:` URLs cannot replace them.
  const renamed = (text: string): string => text.replaceAll('file:///', `${GLOBAL_SCHEME}///`);
  const files = [...read.files].map(([name, text]): [string, string] => [
    renamed(name),
    read.environments.includes(name) ? renamed(text) : text,
  ]);
  return {
    environments: read.environments.map(renamed),
    files: new Map(files),
    types: describeTypes(read, names),
  };
}

/** Puts today's global environment under a stack's own, in place of any that it was stored with. */
export function overGlobal(inputs: StackInputs, global: Files | undefined): StackInputs {
  return {
    ...inputs,
    environments: [
      ...(global?.environments ?? []),
      ...inputs.environments.filter((name) => !isGlobalName(name)),
    ],
    files: new Map([...(global?.files ?? []), ...[...inputs.files].filter(([name]) => !isGlobalName(name))]),
  };
}

function yamlFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /^[^.].*\.ya?ml$/.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    return fail('bad-config', `Cannot read the global environment: ${(error as Error).message}.`);
  }
}

function mappedNames(environment: Source, found: Diagnostics): string[] {
  const { resource_registry, ...others } = readEnvironmentFile(environment, new Diagnostics());
  for (const [section, { keySpan: span }] of Object.entries(others))
    found.error('bad-config', `As in Heat, "${section}" would have no effect in a global environment.`, {
      span,
    });
  return entriesIn(resource_registry)
    .map(([name]) => name)
    .filter((name) => name !== 'resources' && name !== 'base_url' && !name.endsWith('*'));
}

/** The inputs of a stack with one resource of each type, named after it. */
function using({ environments, files }: Files, types: readonly string[]): StackInputs {
  const resources = Object.fromEntries(types.map((type) => [type, { type }]));
  const text = JSON.stringify({ heat_template_version: '2021-04-16', resources });
  const template = '(template)';
  return { template, environments, files: new Map(files).set(template, text), parameters: EMPTY_DICT };
}

function describeTypes(files: Files, names: readonly string[]): Map<string, ShownType> {
  const { blueprint, nested } = outlineOf(using(files, names));
  const types = new Map<string, ShownType>();
  for (const { name, type } of blueprint.resources.values()) {
    const builtIn = type.kind === 'builtin' ? findType(type.name) : undefined;
    const inner = nested.get(name)?.blueprint;
    if (builtIn && builtIn.kind !== 'described') types.set(name, builtIn);
    else if (inner) types.set(name, asType(inner));
  }
  return types;
}

function asType({ description = '', declarations, outputs }: Blueprint): ShownType {
  const properties = [...declarations.values()].map(
    ({ name, type, description: doc, constraints, default: given }) => [
      name,
      { type: PROPERTY_TYPES[type], doc, constraints, required: !given, onChange: 'update' },
    ],
  );
  const attributes = [...outputs.values()].map(({ name, description: doc }) => [name, { doc }]);
  return {
    doc: description,
    properties: Object.fromEntries(properties),
    attributes: Object.fromEntries(attributes),
  };
}

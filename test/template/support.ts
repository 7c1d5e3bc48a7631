import { Diagnostics, type Dict, Failure, fromPlain, UNKNOWN, type Value } from '../../src/document/index.ts';
import {
  type Blueprint,
  followPath,
  loadBlueprint,
  type ResourceValues,
  type StackInputs,
  surveyBlueprint,
} from '../../src/template/index.ts';

export const IDENTITY = { name: 'test', id: 'stack-id', projectId: 'project-id' };

export const hot = (body: string, version = 'wallaby') => `heat_template_version: ${version}\n${body}`;

export interface Extras {
  readonly environments?: readonly string[];
  readonly files?: Record<string, string>;
  readonly parameters?: Record<string, unknown>;
}

export function inputsOf(
  template: string,
  { environments = [], files = {}, parameters = {} }: Extras = {},
): StackInputs {
  const named = environments.map((text, index): [string, string] => [`env${index}.yaml`, text]);
  return {
    template: 'main.yaml',
    environments: named.map(([name]) => name),
    files: new Map([['main.yaml', template], ...named, ...Object.entries(files)]),
    parameters: fromPlain(parameters) as Dict,
  };
}

export const load = (template: string, extras?: Extras) =>
  loadBlueprint(inputsOf(template, extras), IDENTITY);

/** Resources whose attributes all have the one value. */
export function answering(value: Value, secret = false): ResourceValues {
  return {
    reference: () => ({ value, secret }),
    attribute: (_resource, _attribute, path) => ({ value: followPath(value, path), secret }),
    allAttributes: () => ({ value, secret }),
  };
}

export const NOTHING_YET = answering(UNKNOWN);

/** Evaluates an expression in a template that has a resource `r`. */
export function evaluate(expression: string, resources = NOTHING_YET, sections = '', extras?: Extras) {
  const template = hot(`${sections}\nresources: {r: {type: T}}\noutputs: {o: {value: ${expression}}}`);
  return outputOf(load(template, extras), resources);
}

export function outputOf(blueprint: Blueprint, resources = NOTHING_YET) {
  const output = blueprint.outputs.get('o');
  if (!output) throw new Error('The template has no output "o".');
  return output.evaluate(resources);
}

export function resourceOf(blueprint: Blueprint, name: string) {
  const resource = blueprint.resources.get(name);
  if (!resource) throw new Error(`The resource "${name}" is not bound.`);
  return resource;
}

/** The blueprint of a template resource, as the engine would ask for it. */
export function nestedIn(parent: Blueprint, name: string, resources = NOTHING_YET, found?: Diagnostics) {
  const owner = resourceOf(parent, name);
  if (owner.type.kind !== 'template') throw new Error(`"${name}" is not a template resource.`);
  return parent.nested(name, {
    template: { kind: 'file', file: owner.type.file },
    identity: IDENTITY,
    parameters: owner.properties(resources, found),
    facade: {
      metadata: owner.metadata(resources, found),
      deletionPolicy: owner.deletionPolicy,
      updatePolicy: null,
    },
  });
}

/** All that a survey finds, with every property and output evaluated and every template resource entered. */
export function survey(template: string, extras?: Extras, resources = NOTHING_YET) {
  const found = new Diagnostics();
  const visit = (blueprint: Blueprint | undefined) => {
    for (const resource of blueprint?.resources.values() ?? []) {
      resource.properties(resources, found);
      if (blueprint && resource.type.kind === 'template') {
        visit(found.attempt(() => nestedIn(blueprint, resource.name, resources, found)));
      }
    }
    for (const output of blueprint?.outputs.values() ?? []) output.evaluate(resources, found);
  };
  visit(surveyBlueprint(inputsOf(template, extras), found));
  return found.all;
}

export function failureOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof Failure) return error.diagnostics;
    throw error;
  }
  throw new Error('It did not fail.');
}

import {
  type Diagnostic,
  Diagnostics,
  dict,
  isError,
  toRepr,
  toValue,
  type Value,
} from '../../document/index.ts';
import {
  type Blueprint,
  type BoundResource,
  type Constraint,
  loadBlueprint,
  type ParameterDeclaration,
  type ResourceValues,
  type StackInputs,
  surveyBlueprint,
} from '../../template/index.ts';

const IDENTITY = {
  name: '(stack name)',
  id: '(stack id)',
  projectId: '(project id)',
  zones: ['(zone 1)', '(zone 2)'],
};

export type FactKind = 'parameter' | 'resource' | 'output';

/** The evaluated parameters, resources and outputs of a template, each by name. */
export type Facts = Readonly<Record<FactKind, Value>>;

export interface Loaded {
  readonly blueprint: Blueprint | undefined;
  readonly errors: readonly Diagnostic[];
}

/** Loads a template as far as it can be, even if it has errors or a parameter has no value. */
export function load(inputs: StackInputs): Loaded {
  const whole = new Diagnostics().attempt(() => loadBlueprint(inputs, IDENTITY));
  if (whole) return { blueprint: whole, errors: [] };
  const found = new Diagnostics();
  return { blueprint: surveyBlueprint(inputs, found), errors: found.all.filter(isError) };
}

/** Evaluates a whole blueprint. A part that fails to evaluate is unknown, and its error goes to `found`. */
export function factsOf(blueprint: Blueprint, values: ResourceValues, found: Diagnostics): Facts {
  const each = <T>(subjects: ReadonlyMap<string, T>, describe: (subject: T) => Value): Value =>
    new Map([...subjects].map(([name, subject]) => [name, describe(subject)]));
  return {
    parameter: each(blueprint.declarations, parameterFacts),
    resource: each(blueprint.resources, (resource) => resourceFacts(resource, values, found)),
    output: each(blueprint.outputs, (output) =>
      dict({ value: output.evaluate(values, found).value, description: output.description ?? null }),
    ),
  };
}

function parameterFacts(declaration: ParameterDeclaration): Value {
  const { type, hidden, immutable, label = null, description = null } = declaration;
  const constraints = declaration.constraints.map(constraintText).sort();
  const given = declaration.default ? toValue(declaration.default) : null;
  return dict({ type, hidden, immutable, label, description, constraints, default: given });
}

function constraintText(constraint: Constraint): string {
  return JSON.stringify({
    ...constraint,
    allowed: constraint.kind === 'values' && toRepr(constraint.allowed),
  });
}

function resourceFacts(resource: BoundResource, values: ResourceValues, found: Diagnostics): Value {
  return dict({
    type: resource.declaredType,
    properties: resource.properties(values, found).values,
    metadata: resource.metadata(values, found).value,
    update_policy: resource.updatePolicy(values, found),
    deletion_policy: resource.deletionPolicy,
    external_id: resource.externalId(values, found),
  });
}

import {
  containsUnknown,
  type Dict,
  fromPlain,
  isTruthy,
  toValue,
  type Value,
} from '../../document/index.ts';
import { mergedEnvironment } from '../../operations/index.ts';
import {
  type Constraint,
  isTemplateName,
  type ParameterDeclaration,
  type ParameterType,
  type StackInputs,
} from '../../template/index.ts';
import type { Outline } from '../../validate/index.ts';
import { NO_DESCRIPTION } from '../protocol.ts';

export const PARAMETER_TYPES: Readonly<Record<ParameterType, string>> = {
  string: 'String',
  number: 'Number',
  boolean: 'Boolean',
  comma_delimited_list: 'CommaDelimitedList',
  json: 'Json',
};

/** Heat's report on a valid template. It has enough to draw a form that asks for the parameters. */
export function validationReport(inputs: StackInputs, root: Outline, withNested: boolean): Value {
  const environment = mergedEnvironment(inputs);
  const section = (name: string): Dict => environment.get(name) as Dict;
  const describe = ({ blueprint, given, nested }: Outline): object => {
    const parameters = [...blueprint.declarations].map(([name, declaration]): [string, Value] => [
      name,
      describeParameter(declaration, given.get(name), section('parameter_defaults').get(name)),
    ]);
    const stacks = (withNested ? [...nested] : []).map(([name, inner]): [string, Value] => [
      name,
      fromPlain({ Type: blueprint.resources.get(name)?.declaredType, ...describe(inner) }),
    ]);
    const groups = blueprint.parameterGroups;
    return {
      Description: blueprint.description ?? NO_DESCRIPTION,
      Parameters: new Map(parameters),
      ParameterGroups: groups.length > 0 ? groups : undefined,
      NestedParameters: stacks.length > 0 ? new Map(stacks) : undefined,
    };
  };
  // Heat registers each template that is used as a type under its own name.
  const registry = new Map([
    ...templateTypes(root).map((name) => [name, name] as const),
    ...section('resource_registry'),
  ]);
  const shown = new Map(environment).set('resource_registry', registry);
  shown.delete('encrypted_param_names');
  return fromPlain({
    ...describe({ ...root, given: section('parameters') }),
    Environment: shown,
  });
}

function templateTypes({ blueprint }: Outline): string[] {
  return [...blueprint.resources.values()].flatMap(({ type, declaredType }) =>
    type.kind === 'template' && isTemplateName(declaredType) ? declaredType : [],
  );
}

function describeParameter(
  { name, type, description, label, hidden, tags, constraints, default: own }: ParameterDeclaration,
  given: Value = null,
  shared: Value = null,
): Value {
  const explanations = constraints.flatMap((constraint) => constraint.description ?? []);
  return fromPlain({
    Type: PARAMETER_TYPES[type],
    Description: description ?? '',
    NoEcho: String(hidden),
    Label: label ?? name,
    Default: shared ?? (own && toValue(own)),
    Value: isTruthy(given) && !containsUnknown(given) ? given : undefined,
    Tags: tags.length > 0 ? tags : undefined,
    ...cfnConstraints(constraints),
    ConstraintDescription: explanations.join(' ') || undefined,
  });
}

export function cfnConstraints(constraints: readonly Constraint[]): object {
  return Object.assign({}, ...constraints.map(describeConstraint));
}

function describeConstraint(constraint: Constraint): object {
  const stated = (fields: object): object =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  switch (constraint.kind) {
    case 'length':
      return stated({ MinLength: constraint.min, MaxLength: constraint.max });
    case 'range':
      return stated({ MinValue: constraint.min, MaxValue: constraint.max });
    case 'modulo':
      return { Step: constraint.step, Offset: constraint.offset };
    case 'values':
      return { AllowedValues: constraint.allowed };
    case 'pattern':
      return { AllowedPattern: constraint.pattern };
    case 'custom':
      return { CustomConstraint: constraint.name };
  }
}

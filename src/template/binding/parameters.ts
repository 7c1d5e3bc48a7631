import {
  type Diagnostics,
  didYouMean,
  Failure,
  isList,
  isScalar,
  isUnknown,
  type Node,
  nearest,
  type Span,
  toText,
  toValue,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { type Constraint, checkConstraints } from '../constraint.ts';
import type { Environment, Setting } from '../environment/environment.ts';
import { CLOUD_KINDS, FORMATS } from '../formats.ts';
import type { ParameterDeclaration, ParameterLookup, ParameterType, StackIdentity } from '../model.ts';
import { convert, TYPE_REQUIREMENTS } from '../parameter-types.ts';
import type { Evaluated } from '../secrecy.ts';
import { secrecyOnceConverted } from '../secrecy.ts';
import type { Template } from '../syntax/template.ts';

/** The parameter values that one stack is given. */
export interface Arguments {
  readonly settings: ReadonlyMap<string, Setting>;
  /** For a nested stack, the resource that passes the values, and its position. */
  readonly owner?: { readonly name: string; readonly span: Span };
  /** Treat a parameter that has no value as unknown, and report no error. */
  readonly mayBePartial?: boolean;
}

export interface BoundParameters {
  /** Each parameter's value. An invalid value is replaced by an unknown. */
  readonly values: ReadonlyMap<string, Evaluated>;
  readonly lookups: readonly ParameterLookup[];
}

export function pseudoParameters(
  { dialect }: Pick<Template, 'dialect'>,
  { name, id, projectId }: StackIdentity,
): Map<string, Evaluated> {
  const isKnown = ![name, id, projectId].some(isUnknown);
  const arn = isKnown
    ? `arn:openstack:heat::${toText(projectId)}:stacks/${toText(name)}/${toText(id)}`
    : UNKNOWN;
  const values =
    dialect.family === 'hot'
      ? { 'OS::stack_name': name, 'OS::stack_id': id, 'OS::project_id': projectId }
      : { 'AWS::StackName': name, 'AWS::StackId': arn, 'AWS::Region': 'ap-southeast-1' };
  return new Map(Object.entries(values).map(([key, value]) => [key, { value, secret: false }]));
}

export function bindParameters(
  template: Template,
  given: Arguments,
  environment: Environment,
  found: Diagnostics,
): BoundParameters {
  const meant = reportUndeclared(template, given, found);
  const values = new Map<string, Evaluated>();
  const lookups: ParameterLookup[] = [];
  for (const name of template.parameterNames) {
    values.set(name, { value: UNKNOWN, secret: template.parameters.get(name)?.hidden === true });
  }
  for (const [name, declaration] of template.parameters) {
    const isDefaultSound = checkDefault(declaration, found);
    const setting = settingFor(declaration, given, environment);
    if (!setting && !given.mayBePartial && !meant.has(name)) reportMissing(declaration, given, found);
    if (!setting || (!isDefaultSound && setting.node === declaration.default)) continue;

    const value = typed(declaration, setting, found);
    values.set(name, { value, secret: secrecyOnceConverted({ secret: false, ...setting }, value) });
    lookups.push(...lookupsOf(declaration, setting, value));
  }
  return { values, lookups };
}

/** Reports values given for undeclared parameters. Returns the parameters that those were probably meant for. */
function reportUndeclared(
  { parameterNames }: Template,
  { settings, owner }: Arguments,
  found: Diagnostics,
): Set<string | undefined> {
  const meant = new Set<string | undefined>();
  for (const [name, { keySpan }] of settings) {
    if (parameterNames.has(name)) continue;
    const unset = [...parameterNames].filter((other) => !settings.has(other));
    meant.add(nearest(name, unset));
    const message = owner
      ? `The template of "${owner.name}" has no parameter "${name}".`
      : `The template has no parameter "${name}".`;
    found.error(owner ? 'unknown-property' : 'unknown-parameter', message, {
      span: keySpan,
      hint: didYouMean(name, unset),
      concealed: true,
    });
  }
  return meant;
}

function settingFor(
  declaration: ParameterDeclaration,
  given: Arguments,
  environment: Environment,
): Setting | undefined {
  const { name, hidden, default: node } = declaration;
  const direct = given.settings.get(name);
  if (direct && direct.value !== null) {
    return {
      ...direct,
      secret: hidden || (!given.owner && environment.isEncrypted(name)) || (direct.secret ?? false),
    };
  }
  const shared = environment.defaults.get(name);
  if (shared && shared.value !== null) return { ...shared, secret: hidden || environment.hides(name) };
  return node && { value: toValue(node), node, secret: hidden };
}

function reportMissing({ name, span }: ParameterDeclaration, { owner }: Arguments, found: Diagnostics): void {
  if (owner) {
    const related = [{ span, message: 'the parameter, which has no default' }];
    found.error('missing-property', `The resource "${owner.name}" needs the property "${name}".`, {
      span: owner.span,
      related,
      facts: { key: name },
    });
  } else {
    found.error('missing-parameter', `The parameter "${name}" has no value.`, {
      span,
      remedy: { action: 'give-parameter', name },
    });
  }
}

function typed(declaration: ParameterDeclaration, setting: Setting, found: Diagnostics): Value {
  const { name, type, constraints } = declaration;
  const span = setting.node?.span ?? setting.keySpan ?? declaration.span;
  const value = convert(setting.value, type);
  const details = { span, concealed: Boolean(setting.secret) };
  const objection = valueProblem(setting.value, value, type, constraints);
  if (objection)
    found.error('bad-parameter', `The value of the parameter "${name}" is wrong: ${objection}`, details);
  if (objection || value === undefined) return UNKNOWN;
  if (type === 'string') warnOfSpelling(setting.node, value, details.concealed, found);
  return value;
}

/** Checks a default as Heat does: even if it is not used, but not against its type or a custom constraint. */
function checkDefault(declaration: ParameterDeclaration, found: Diagnostics): boolean {
  const { name, type, default: node, hidden } = declaration;
  const constraints = declaration.constraints.filter(({ kind }) => kind !== 'custom');
  if (!node || (constraints.length === 0 && type !== 'comma_delimited_list')) return true;
  const given = toValue(node);
  const value = type === 'json' ? given : convert(given, type);
  const objection = valueProblem(given, value, type, constraints);
  if (objection) {
    found.error('bad-parameter', `The default of the parameter "${name}" is wrong: ${objection}`, {
      span: node.span,
      concealed: hidden,
    });
  }
  return !objection;
}

function valueProblem(
  given: Value,
  value: Value | undefined,
  type: ParameterType,
  constraints: readonly Constraint[],
): string | undefined {
  if (value === undefined) return `it must be ${TYPE_REQUIREMENTS[type]}.`;
  if (isUnknown(value)) return undefined;
  for (const constraint of constraints) {
    if (constraint.kind === 'custom' && !FORMATS.has(constraint.name) && !CLOUD_KINDS.has(constraint.name)) {
      return `there is no custom constraint "${constraint.name}".`;
    }
    // Heat checks a string parameter's length and pattern on the value as given, before converting it to a string.
    const readsText = type === 'string' && (constraint.kind === 'length' || constraint.kind === 'pattern');
    if (readsText && isScalar(given) && typeof given !== 'string') return 'it must be a string, so quote it.';
    try {
      const objection = checkConstraints([constraint], readsText ? given : value);
      if (objection) return objection;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return 'its allowed pattern takes too long to match.';
    }
  }
  return undefined;
}

function warnOfSpelling(node: Node | undefined, value: Value, concealed: boolean, found: Diagnostics): void {
  const spelling = node?.kind === 'scalar' ? node.spelling : undefined;
  // A change of case alone, as from true to "True", is well known and not worth a warning.
  if (spelling === undefined || spelling.toLowerCase() === toText(value).toLowerCase()) return;
  const message = concealed
    ? 'YAML does not read this as the string that it looks like.'
    : `YAML turns ${spelling} into "${toText(value)}".`;
  found.warn('yaml-surprise', message, {
    span: node?.span,
    hint: 'Quote it to keep it as it is written.',
    concealed,
  });
}

function lookupsOf(declaration: ParameterDeclaration, setting: Setting, value: Value): ParameterLookup[] {
  const kinds = declaration.constraints.flatMap((each) =>
    each.kind === 'custom' && CLOUD_KINDS.has(each.name) ? each.name : [],
  );
  if (kinds.length === 0) return [];
  const names = (isList(value) ? value : [value])
    .filter((item) => item !== '' && !isUnknown(item))
    .map(toText);
  const about = {
    parameter: declaration.name,
    span: setting.node?.span ?? setting.keySpan ?? declaration.span,
    secret: Boolean(setting.secret),
  };
  return kinds.flatMap((kind) => names.map((name) => ({ ...about, kind, value: name })));
}

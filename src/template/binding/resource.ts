import {
  type Diagnostics,
  EMPTY_DICT,
  Failure,
  isDict,
  isError,
  type Node,
  type Scalar,
  type Span,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { concealNear } from '../conceal.ts';
import type { Mapping } from '../environment/registry.ts';
import { Evaluation, OMITTED } from '../evaluation/evaluation.ts';
import { error, type Scope } from '../evaluation/scope.ts';
import type {
  AttributeRead,
  BoundOutput,
  BoundResource,
  Contract,
  DeletionPolicy,
  EvaluatedMap,
  Member,
  ResolvedType,
  ResourceKey,
  ResourceValues,
} from '../model.ts';
import type { Evaluated } from '../secrecy.ts';
import { type Secrecy, secrecyAt, secrecyOfParts } from '../secrecy.ts';
import type { Expression } from '../syntax/expression.ts';
import type { OutputDefinition, ResourceDefinition } from '../syntax/resources.ts';

type Path = readonly (string | number)[];

/** What the resource registry says about one resource: its resolved type, hooks and restricted actions. */
export interface Placement {
  readonly declaredType: string;
  readonly type: ResolvedType;
  readonly overridden?: Contract | undefined;
  readonly hooks: readonly string[];
  readonly restrictedActions: readonly string[];
  readonly via: Mapping | undefined;
}

/** A bound resource with its registry entry, which is needed to bind its nested stack. */
export interface PlacedResource extends BoundResource, Placement {
  /**
   * The resource's name in messages. A group's members use the group's name, so a shared error is reported
   * once.
   */
  readonly title: string;
}

export interface ResourceBinding {
  readonly doubtful: boolean;
  readonly dependencies: readonly string[];
  readonly attributeReads: readonly AttributeRead[];
  readonly deletionPolicy: DeletionPolicy;
}

const NOTHING: Evaluated = { value: null, secret: false };
const NO_METADATA: Evaluated = { value: EMPTY_DICT, secret: false };

export function declaredResource(
  definition: ResourceDefinition,
  placement: Placement,
  binding: ResourceBinding,
  scope: Scope,
): PlacedResource {
  const { name, span, expressions, written } = definition;
  const evaluate = (
    key: keyof typeof expressions,
    resources: ResourceValues,
    found?: Diagnostics,
  ): Evaluated => {
    const expression = expressions[key];
    return expression
      ? run(scope, resources, binding.doubtful, found, (each) => each.evaluate(expression))
      : NOTHING;
  };
  const properties = written.properties?.value;
  return {
    name,
    title: name,
    span,
    ...placement,
    ...binding,
    properties: (resources, found) =>
      run(scope, resources, binding.doubtful, found, (each) => propertiesOf(expressions.properties, each)),
    hasMetadata: expressions.metadata !== undefined,
    metadata(resources, found) {
      const metadata = evaluate('metadata', resources, found);
      return metadata.value === null ? NO_METADATA : metadata;
    },
    updatePolicy: (resources, found) => evaluate('update_policy', resources, found).value ?? EMPTY_DICT,
    externalId: (resources, found) => evaluate('external_id', resources, found).value,
    spanOf: (path) => nearestSpan(properties, path) ?? span,
    nodeAt: (path) => nodeAt(properties, path),
    spanOfKey: (key) => spanOfKey(written[key], span),
  };
}

function spanOfKey(entry: ResourceDefinition['written'][ResourceKey], otherwise: Span): Span {
  if (!entry) return otherwise;
  return entry.value.kind === 'scalar' ? entry.value.span : entry.keySpan;
}

/** The paths at which resource groups and chains hold their members' properties. */
const MEMBER_PROPERTIES: readonly Path[] = [
  ['resource_def', 'properties'],
  ['resource', 'properties'],
  ['resource_properties'],
];

export function memberResource(member: Member, placement: Placement, owner: PlacedResource): PlacedResource {
  const within = MEMBER_PROPERTIES.find((path) => owner.nodeAt(path.slice(0, 1))) ?? [];
  return {
    name: member.name,
    title: owner.title,
    span: owner.span,
    ...placement,
    doubtful: false,
    dependencies: member.dependsOn ?? [],
    attributeReads: [],
    deletionPolicy: 'Delete',
    properties: () => ({ values: member.properties, secrecy: secrecyAt(member.secrecy, 'properties') }),
    hasMetadata: member.metadata !== undefined,
    metadata: () =>
      member.metadata
        ? { value: member.metadata, secret: secrecyAt(member.secrecy, 'metadata') }
        : NO_METADATA,
    updatePolicy: () => EMPTY_DICT,
    externalId: () => null,
    spanOf: (path) => owner.spanOf([...within, ...path]),
    nodeAt: (path) => owner.nodeAt([...within, ...path]),
    spanOfKey: (key) => memberSpan(owner, key),
  };
}

export function memberSpan(owner: BoundResource, key: ResourceKey): Span {
  const [holder = 'resources'] = ['resource_def', 'resource'].filter((name) => owner.nodeAt([name]));
  return owner.nodeAt([holder, key])?.span ?? owner.spanOf([holder]);
}

export function boundOutput(
  { name, span, description, value }: OutputDefinition,
  exists: boolean | undefined,
  attributeReads: readonly AttributeRead[],
  scope: Scope,
): BoundOutput {
  const evaluate = (resources: ResourceValues, found?: Diagnostics): Evaluated => {
    if (!value || exists === false) return NOTHING;
    const evaluated = run(scope, resources, exists === undefined, found, (each) => each.evaluate(value));
    return exists ? evaluated : { ...evaluated, value: UNKNOWN };
  };
  return { name, span, description, attributeReads, evaluate };
}

function run<Result>(
  scope: Scope,
  resources: ResourceValues,
  doubtful: boolean,
  found: Diagnostics | undefined,
  work: (evaluation: Evaluation) => Result,
): Result {
  const evaluation = new Evaluation(scope, resources, doubtful);
  const result = work(evaluation);
  const findings = evaluation.findings
    .filter(({ span }) => !scope.isReported(span))
    .map((each) => concealNear(scope.template.secretSpans, each));
  if (found) for (const finding of findings) found.add(finding);
  else if (findings.some(isError)) throw new Failure(findings.filter(isError));
  return result;
}

function propertiesOf(expression: Expression | undefined, evaluation: Evaluation): EvaluatedMap {
  const values = new Map<Scalar, Value>();
  const secrecies = new Map<Scalar, Secrecy>();
  if (expression?.kind === 'constant' && isDict(expression.value)) {
    evaluation.evaluate(expression);
    return { values: expression.value, secrecy: false };
  }
  if (expression && expression.kind !== 'map' && expression.kind !== 'invalid') {
    evaluation.report(
      error(
        'bad-structure',
        'The properties of a resource must be written out as a map, not made by a function.',
        { span: expression.span },
      ),
    );
  }
  for (const [key, item] of expression?.kind === 'map' ? expression.entries : []) {
    const evaluated = evaluation.evaluateOptional(item);
    if (evaluated === OMITTED) continue;
    values.set(key, evaluated.value);
    secrecies.set(key, evaluated.secret);
  }
  return { values, secrecy: secrecyOfParts(secrecies) };
}

function stepInto(node: Node | undefined, step: string | number): Node | undefined {
  if (node?.kind === 'list') return typeof step === 'number' ? node.items[step] : undefined;
  return node?.kind === 'map' ? node.entries.get(String(step))?.value : undefined;
}

function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  return path.reduce(stepInto, root);
}

/** The position of `path`, or of the deepest part of it that exists. A map's entry is located by its key. */
function nearestSpan(node: Node | undefined, [step, ...rest]: Path): Span | undefined {
  const inner = step === undefined ? undefined : stepInto(node, step);
  if (!inner) return undefined;
  return (
    nearestSpan(inner, rest) ?? (node?.kind === 'map' ? node.entries.get(String(step))?.keySpan : inner.span)
  );
}

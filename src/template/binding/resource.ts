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

/** What all resources have. They are classes, so that the thousands in a large group share their methods. */
abstract class Resource implements Placement, ResourceBinding {
  readonly declaredType: string;
  readonly type: ResolvedType;
  readonly overridden: Contract | undefined;
  readonly hooks: readonly string[];
  readonly restrictedActions: readonly string[];
  readonly via: Mapping | undefined;
  readonly doubtful: boolean;
  readonly dependencies: readonly string[];
  readonly attributeReads: readonly AttributeRead[];
  readonly deletionPolicy: DeletionPolicy;

  constructor(
    readonly name: string,
    readonly title: string,
    readonly span: Span,
    placement: Placement,
    binding: ResourceBinding,
  ) {
    this.declaredType = placement.declaredType;
    this.type = placement.type;
    this.overridden = placement.overridden;
    this.hooks = placement.hooks;
    this.restrictedActions = placement.restrictedActions;
    this.via = placement.via;
    this.doubtful = binding.doubtful;
    this.dependencies = binding.dependencies;
    this.attributeReads = binding.attributeReads;
    this.deletionPolicy = binding.deletionPolicy;
  }
}

/** A resource that a template defines. */
export class DeclaredResource extends Resource implements PlacedResource {
  constructor(
    private readonly definition: ResourceDefinition,
    placement: Placement,
    binding: ResourceBinding,
    private readonly scope: Scope,
  ) {
    super(definition.name, definition.name, definition.span, placement, binding);
  }

  properties(resources: ResourceValues, found?: Diagnostics): EvaluatedMap {
    const { properties } = this.definition.expressions;
    return run(this.scope, resources, this.doubtful, found, (each) => propertiesOf(properties, each));
  }

  get hasMetadata(): boolean {
    return this.definition.expressions.metadata !== undefined;
  }

  metadata(resources: ResourceValues, found?: Diagnostics): Evaluated {
    const metadata = this.evaluate('metadata', resources, found);
    return metadata.value === null ? NO_METADATA : metadata;
  }

  updatePolicy(resources: ResourceValues, found?: Diagnostics): Value {
    return this.evaluate('update_policy', resources, found).value ?? EMPTY_DICT;
  }

  externalId(resources: ResourceValues, found?: Diagnostics): Value {
    return this.evaluate('external_id', resources, found).value;
  }

  spanOf(path: Path): Span {
    return nearestSpan(this.definition.written.properties?.value, path) ?? this.span;
  }

  nodeAt(path: Path): Node | undefined {
    return nodeAt(this.definition.written.properties?.value, path);
  }

  spanOfKey(key: ResourceKey): Span {
    const entry = this.definition.written[key];
    if (!entry) return this.span;
    return entry.value.kind === 'scalar' ? entry.value.span : entry.keySpan;
  }

  private evaluate(
    key: keyof ResourceDefinition['expressions'],
    resources: ResourceValues,
    found?: Diagnostics,
  ): Evaluated {
    const expression = this.definition.expressions[key];
    if (!expression) return NOTHING;
    return run(this.scope, resources, this.doubtful, found, (each) => each.evaluate(expression));
  }
}

/** The paths at which resource groups and chains hold their members' properties. */
const MEMBER_PROPERTIES: readonly Path[] = [
  ['resource_def', 'properties'],
  ['resource', 'properties'],
  ['resource_properties'],
];

/** A resource that a group or a chain generates. */
export class MemberResource extends Resource implements PlacedResource {
  constructor(
    private readonly member: Member,
    placement: Placement,
    private readonly owner: PlacedResource,
  ) {
    super(member.name, owner.title, owner.span, placement, {
      doubtful: false,
      dependencies: member.dependsOn ?? [],
      attributeReads: [],
      deletionPolicy: 'Delete',
    });
  }

  properties(): EvaluatedMap {
    return { values: this.member.properties, secrecy: secrecyAt(this.member.secrecy, 'properties') };
  }

  get hasMetadata(): boolean {
    return this.member.metadata !== undefined;
  }

  metadata(): Evaluated {
    const { metadata, secrecy } = this.member;
    return metadata ? { value: metadata, secret: secrecyAt(secrecy, 'metadata') } : NO_METADATA;
  }

  updatePolicy(): Value {
    return EMPTY_DICT;
  }

  externalId(): Value {
    return null;
  }

  spanOf(path: Path): Span {
    return this.owner.spanOf(this.inOwner(path));
  }

  nodeAt(path: Path): Node | undefined {
    return this.owner.nodeAt(this.inOwner(path));
  }

  spanOfKey(key: ResourceKey): Span {
    return memberSpan(this.owner, key);
  }

  private inOwner(path: Path): Path {
    const within = MEMBER_PROPERTIES.find((start) => this.owner.nodeAt(start.slice(0, 1))) ?? [];
    return [...within, ...path];
  }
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

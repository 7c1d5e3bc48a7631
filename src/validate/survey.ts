import {
  type DiagnosticCode,
  Diagnostics,
  type Dict,
  EMPTY_DICT,
  Failure,
  isError,
  UNKNOWN,
  type Value,
} from '../document/index.ts';
import { arrange } from '../graph/index.ts';
import { followPath, type NestedView, type ResourceType } from '../resources/index.ts';
import { type Address, toAddress } from '../state/index.ts';
import type {
  AttributeRead,
  Blueprint,
  BoundOutput,
  BoundResource,
  Evaluated,
  Facade,
  NestedBinding,
} from '../template/index.ts';
import { attributeOf, carrySecrecy, checkPolicies, NOT_KNOWN } from '../tree/index.ts';
import { asWarning } from './findings.ts';
import { isDeprecated, warnOfSelectedLists } from './lints.ts';
import { checkNeighbours } from './neighbours.ts';
import { type Group, type Sample, sampleOf, surveyNested } from './nesting.ts';
import { checkProperties } from './properties.ts';
import { listOf, mapOf, shapeOf } from './shapes.ts';
import type { Tree } from './tree.ts';
import { reportUnknownType, typeOf, warnIfDeprecated } from './types.ts';

/** What is past one of these is refused wherever it stands. */
const OWN_LIMITS = new Set<DiagnosticCode>(['too-large', 'too-deep']);

/** Binds a stack's template again, with other values for its parameters. */
type Rebind = (parameters: Dict) => Blueprint | undefined;

interface Inner {
  readonly survey: Survey;
  readonly group: Group | undefined;
}

interface Output extends Evaluated {
  readonly failure: Failure | undefined;
}

/** One stack, checked with no cloud. Whatever only a cloud could tell is unknown. */
export class Survey implements NestedView {
  readonly identity = { name: UNKNOWN, id: UNKNOWN, projectId: UNKNOWN };
  readonly #inner = new Map<string, Inner>();
  readonly #outputs = new Map<string, Output>();
  /** The attributes that some `get_attr` names outright. They are judged where they are written. */
  readonly #written = new Set<string>();

  #readResources: ReadonlySet<string> | undefined;

  /**
   * @param templates Its template and those that nest it, the root first.
   * @param path The names of the resources that nest it, the outermost first.
   * @param hasMembers It is a group's or a chain's stack, not a template's.
   */
  constructor(
    private readonly tree: Tree,
    private readonly blueprint: Blueprint,
    private readonly templates: readonly string[],
    private readonly path: readonly string[] = [],
    private readonly hasMembers: boolean = false,
  ) {}

  get members(): string[] {
    return [...this.blueprint.resources.keys()];
  }

  get outputNames(): string[] {
    return [...this.blueprint.outputs.keys()];
  }

  check(rebind: Rebind): void {
    const { tree, blueprint } = this;
    const { resources, outputs } = blueprint;
    if (!tree.enters(this.templates) || !tree.admit(blueprint)) return;
    for (const name of [...resources.keys(), ...blueprint.disabled.keys()])
      tree.rules?.note(this.#addressOf(name), 'nothing');

    const edges = new Map([...resources].map(([name, { dependencies }]) => [name, dependencies]));
    // Binding has reported any cycle.
    for (const name of arrange(edges, () => 0).keys()) {
      const resource = resources.get(name) as BoundResource;
      if (resource.doubtful) tree.inDoubt(() => this.#checkResource(resource));
      else this.#checkResource(resource);
    }
    for (const output of outputs.values()) this.#checkOutput(output);
    const dormant = tree.newlyDormant(blueprint);
    if (dormant.length > 0) tree.inDoubt(() => this.#checkDormant(dormant, rebind));
  }

  output(name: string): Evaluated {
    const output = this.#outputs.get(name);
    if (output?.failure) throw output.failure;
    return output ?? NOT_KNOWN;
  }

  reference(): Evaluated {
    return NOT_KNOWN;
  }

  allAttributes(): Evaluated {
    return NOT_KNOWN;
  }

  attribute(resource: string, name: string, path: readonly Value[]): Evaluated {
    try {
      return this.#attribute(resource, name, path);
    } catch (error) {
      if (error instanceof Failure && this.#written.has(readKey(resource, name))) return NOT_KNOWN;
      throw error;
    }
  }

  #attribute(resource: string, name: string, path: readonly Value[]): Evaluated {
    const type = this.#typeOf(resource);
    if (!type) return NOT_KNOWN;
    const attribute = attributeOf(type, resource, name);
    const inner = this.#inner.get(resource);
    // A scaling group's attributes hang on its history, of which a sample has none.
    if (!inner || type.kind !== 'nested' || type.scaling) {
      return { value: followPath(shapeOf(type, name, attribute), path), secret: false };
    }
    const { survey, group } = inner;
    if (!group) return type.attribute(survey, name, path, undefined);

    // The sample shows whether the members have the attribute, but its value is one member's.
    const index = /^resource\.(\d+)(?=\.|$)/.exec(name);
    const isMember = index && Number(index[1]) < (group.size ?? Infinity);
    type.attribute(survey, isMember ? `resource.0${name.slice(index[0].length)}` : name, path, undefined);
    if (name.startsWith('resource.') || (name === 'refs' && path.length > 0)) return NOT_KNOWN;
    return { value: attribute?.type === 'map' ? mapOf() : listOf(), secret: false };
  }

  #addressOf(name: string): Address {
    return toAddress([...this.path, name].join('/'));
  }

  #isRead(name: string): boolean {
    const { resources, outputs } = this.blueprint;
    this.#readResources ??= new Set(
      [...resources.values(), ...outputs.values()].flatMap(({ attributeReads }) =>
        attributeReads.map(({ resource }) => resource),
      ),
    );
    return this.hasMembers || this.#readResources.has(name);
  }

  #typeOf(name: string): ResourceType | undefined {
    const resource = this.blueprint.resources.get(name);
    return resource && typeOf(resource);
  }

  /** @param isNeeded Without the value, the reader cannot be created. */
  #checkRead({ resource, attribute, path, span, doubtful }: AttributeRead, isNeeded: boolean): void {
    const { found } = this.tree;
    const type = this.#typeOf(resource);
    this.#written.add(readKey(resource, attribute));
    if (!type) return;
    try {
      this.#attribute(resource, attribute, path);
      const { support, instead } = attributeOf(type, resource, attribute) ?? {};
      if (isDeprecated(support)) {
        const hint = instead && `Use ${instead}.`;
        found.warn('deprecated-attribute', `The attribute "${attribute}" is deprecated.`, { span, hint });
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      for (const each of error.diagnostics) {
        // Heat checks a name before it creates anything, if the type that must have it lists them all.
        const isListed =
          each.code === 'unknown-attribute' && this.#listsAttributes(resource, attribute, path);
        const isFatal = !doubtful && (isNeeded || isListed);
        const placed = { ...each, span: each.span ?? span };
        found.add(isFatal ? placed : asWarning(placed));
      }
    }
  }

  /** A group passes a name on to its members. */
  #listsAttributes(resource: string, attribute: string, path: readonly Value[]): boolean {
    const inner = this.#inner.get(resource);
    if (!inner?.survey.hasMembers) return !this.#typeOf(resource)?.open?.attributes;
    const { survey } = inner;
    const isPassedOn = attribute !== 'attributes' || path.length > 0;
    return isPassedOn && survey.members.every((member) => survey.#listsAttributes(member, attribute, path));
  }

  #checkOutput(output: BoundOutput): void {
    if (this.tree.found.isExhausted) return;
    for (const read of output.attributeReads) this.#checkRead(read, false);
    const found = new Diagnostics();
    const evaluated = output.evaluate(this, found);
    const errors = found.all.filter(isError);
    this.#outputs.set(output.name, { ...evaluated, failure: errors[0] && new Failure(errors) });
    // As in Heat, an output fails alone, unless a resource needs it.
    for (const each of found.all) this.tree.found.add(OWN_LIMITS.has(each.code) ? each : asWarning(each));
  }

  /** With no value known, the resources that a condition has turned off may exist, and so can be checked. */
  #checkDormant(names: readonly string[], rebind: Rebind): void {
    const noValues = new Map([...this.blueprint.declarations.keys()].map((name) => [name, UNKNOWN]));
    // The first binding has reported all that this one could.
    const blueprint = this.tree.found.adjusting(
      () => undefined,
      () => rebind(noValues),
    );
    if (!blueprint) return;
    const survey = new Survey(this.tree, blueprint, this.templates, this.path);
    for (const resource of names.flatMap((name) => blueprint.resources.get(name) ?? [])) {
      survey.#checkResource(resource);
    }
  }

  #checkResource(resource: BoundResource): void {
    const { found } = this.tree;
    if (found.isExhausted) return;
    const type = typeOf(resource);
    const isExternal = resource.externalId(this, found) !== null;
    const ignoresProperties = isExternal || (type?.open?.properties === true && type.kind !== 'nested');
    for (const read of resource.attributeReads) this.#checkRead(read, !ignoresProperties);
    if (!type && this.tree.hasWholeRegistry) reportUnknownType(resource, found);
    if (type) warnIfDeprecated(resource, type, found);
    if (type)
      found.attempt(() => this.tree.rules?.checkResource(this.#addressOf(resource.name), resource, type));
    if (ignoresProperties) return;

    const given = resource.properties(this, found);
    const facade = {
      metadata: resource.metadata(this, found),
      deletionPolicy: resource.deletionPolicy,
      updatePolicy: resource.updatePolicy(this, found),
    };
    warnOfSelectedLists(facade.metadata.value, found);
    if (!type) return;
    checkPolicies(resource, type, facade.updatePolicy, found);
    const { declarations } = this.blueprint;
    const values = checkProperties({ resource, type, declarations }, given.values, found);
    checkNeighbours(this.blueprint, resource, type, values, found);
    const properties = {
      values,
      secrecy: carrySecrecy(type.properties, given.values, given.secrecy, values),
    };
    this.tree.note(resource, type, properties);

    const sample = found.attempt(() => sampleOf(resource, type, properties));
    if (!sample) return;
    const nest = (): void => this.#nest(resource, sample, facade);
    if (sample.group?.isEmpty) this.tree.inDoubt(nest);
    else nest();
  }

  #nest(owner: BoundResource, sample: Sample, facade: Facade): void {
    const { tree, identity } = this;
    const { template, group, parameters = { values: EMPTY_DICT, secrecy: false } } = sample;
    const bindingOf = (values: Dict): NestedBinding => ({
      template,
      identity,
      facade,
      parameters: { ...parameters, values },
    });
    const blueprint = surveyNested(this.blueprint, owner, bindingOf(parameters.values), tree.found);
    if (!blueprint) return;
    tree.secrets.addHiddenParameters(template, parameters, blueprint.parameters);
    const hasMembers = template.kind === 'members';
    const templates = blueprint.source ? [...this.templates, blueprint.source.name] : this.templates;
    const survey = new Survey(tree, blueprint, templates, [...this.path, owner.name], hasMembers);
    if (tree.enters(templates))
      tree.rules?.note(this.#addressOf(owner.name), hasMembers ? 'one member' : 'all');
    survey.check((values) => tree.found.attempt(() => this.blueprint.nested(owner.name, bindingOf(values))));
    tree.secrets.addDefinitionOf(template);
    // A large tree would take far more memory if it kept the stacks that nothing reads.
    if (this.#isRead(owner.name)) this.#inner.set(owner.name, { survey, group });
  }
}

function readKey(resource: string, attribute: string): string {
  return `${resource}\0${attribute}`;
}

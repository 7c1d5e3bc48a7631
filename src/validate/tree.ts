import type { Span } from '../document/index.ts';
import { canLookUp, type Property, type ResourceType } from '../resources/index.ts';
import { type Blueprint, type BoundResource, type EvaluatedMap, secrecyAt } from '../template/index.ts';
import {
  declaredSecrecy,
  findProperties,
  MAX_RESOURCES,
  type Mention,
  mentionKey,
  providedName,
  type Secrets,
} from '../tree/index.ts';
import type { Findings } from './findings.ts';
import type { RuleCheck } from './rules.ts';

/**
 * Whether to check what a stack holds, given its template and those that nest it, the root first.
 * Its owner is checked against its parameters and the names of its outputs either way.
 */
export type StackFilter = (templates: readonly string[]) => boolean;

/** What the surveys of one root template and of all that it nests share. */
export class Tree {
  readonly #doubts: (() => void)[] = [];
  readonly #mentions: Mention[] = [];
  readonly #provided = new Set<string>();
  readonly #dormant = new Set<Span>();
  #size = 0;

  /** @param hasWholeRegistry No environment is broken, so a type that is not found is really unknown. */
  constructor(
    readonly found: Findings,
    readonly hasWholeRegistry: boolean,
    readonly secrets: Secrets,
    readonly enters: StackFilter,
    readonly rules: RuleCheck | undefined,
  ) {}

  /** The objects that the cloud must already hold. */
  get mentions(): Mention[] {
    return this.#mentions.filter(
      (mention) => canLookUp(mention.kind) && !this.#provided.has(mentionKey(mention)),
    );
  }

  /** Whether there is room for one more stack. */
  admit({ resources, parameters, lookups }: Blueprint): boolean {
    if (this.#size > MAX_RESOURCES) return false;
    this.#size += resources.size;
    if (this.#size > MAX_RESOURCES) {
      const message = `The stack has more than ${MAX_RESOURCES} resources, counting nested ones.`;
      this.found.error('too-many-resources', message);
      return false;
    }
    this.secrets.addMarked(parameters.values, parameters.secrecy);
    for (const { kind, value, span } of lookups) this.#mention({ kind, name: value, span });
    return true;
  }

  /** The resources that a condition turns off, less those that another stack of the same template has had. */
  newlyDormant({ disabled }: Blueprint): string[] {
    const fresh = [...disabled].filter(([, span]) => !this.#dormant.has(span));
    for (const [, span] of fresh) this.#dormant.add(span);
    return fresh.map(([name]) => name);
  }

  /** Takes note of the secrets and the names in a resource's properties. */
  note(resource: BoundResource, type: ResourceType, { values, secrecy }: EvaluatedMap): void {
    const provided = type.kind === 'object' && providedName({ type, properties: values });
    if (provided) this.#provided.add(mentionKey(provided));
    this.secrets.addGivenInClear(
      { value: values, secret: secrecy },
      declaredSecrecy(type.properties, values),
    );
    for (const { property, value, path } of findProperties(type.properties, values, () => true)) {
      const kind = lookupKind(property);
      if (property.secret || (kind && secrecyAt(secrecy, ...path))) this.secrets.add(value);
      if (kind && typeof value === 'string' && value !== '') {
        this.#mention({ kind, name: value, span: resource.spanOf(path) });
      }
    }
  }

  /**
   * Puts off checking a part that may never be built. A mistake is reported where it is first met, and
   * must count as an error if any part that is sure to be built has it.
   */
  inDoubt(check: () => void): void {
    if (this.found.doubtful) check();
    else this.#doubts.push(check);
  }

  checkDoubts(): void {
    this.found.doubtful = true;
    for (const check of this.#doubts) check();
    this.found.doubtful = false;
  }

  #mention(mention: Mention): void {
    if (!this.found.doubtful) this.#mentions.push(mention);
  }
}

function lookupKind({ lookup, constraints = [] }: Property): string | undefined {
  const [named] = constraints.flatMap((each) => (each.kind === 'custom' ? each.name : []));
  return lookup ?? (named && canLookUp(named) ? named : undefined);
}

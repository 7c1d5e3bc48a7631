import type { Value } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Context } from '../render/context.ts';
import type { Settings } from '../settings.ts';
import type { Mapping } from '../tree/items.ts';
import { type Ancestry, findAncestry, type Roots, type WalkOptions } from './ancestry.ts';
import { Applications } from './applications.ts';
import { automaticParameters } from './automatic.ts';
import type { Definition, Mention } from './definition.ts';
import type { Model } from './model.ts';
import type { ModelFile } from './storage.ts';

/** A node with its classes found and merged, and nothing rendered yet. */
export interface Lineage {
  readonly file: ModelFile;
  readonly node: Definition;
  readonly environment: Value;
  /** The classes in the order that they merge. The node comes after them. */
  readonly order: readonly Definition[];
  /** Every file's parameters in that order, with the automatic ones and the node's own. */
  readonly sources: readonly Mapping[];
  /** The merged parameters of its mapped classes, and of its listed ones. Other nodes may have the same. */
  readonly inherited: readonly (readonly Mapping[])[];
  /** The rest: the automatic parameters, and the node's. */
  readonly own: readonly Mapping[];
  /** As reclass prints them, which is not the order of merging. */
  readonly classes: readonly string[];
  readonly applications: readonly string[];
  /** The classes that it goes without, since they are missing and may be. */
  readonly skipped: readonly string[];
  readonly parameters: Mapping;
  readonly exports: Mapping;
}

/** A node's classes, merged. Each list holds one map, or none if no class has anything for it. */
interface Heritage {
  readonly ancestry: Ancestry;
  readonly mapped: readonly Mapping[];
  readonly listed: readonly Mapping[];
  readonly exports: readonly Mapping[];
}

export function environmentOf(node: Definition, settings: Settings): Value {
  return settings.environment ?? node.environment ?? settings.default_environment;
}

/** Traces nodes. Those that list the same classes share one walk through them, and one merge. */
export class Genealogy {
  readonly #known = new Map<string, Heritage>();

  constructor(
    private readonly model: Model,
    private readonly context: Context,
  ) {}

  trace(file: ModelFile, options?: WalkOptions): Lineage {
    const { model } = this;
    const node = model.read(file);
    const environment = environmentOf(node, model.settings);
    const automatic = automaticParameters(file, node, environment, model);
    const roots = { mapped: model.mappedTo(file), automatic, listed: node.mentions };
    const { ancestry, mapped, listed, exports } = this.#heritage(roots, options);

    const applications = new Applications(dialectOf(model.settings).removalsReach, ancestry.applications);
    applications.apply(node.applications);
    const written = [...ancestry.order, node].map(({ parameters }) => parameters);
    return {
      file,
      node,
      environment,
      order: ancestry.order,
      sources: written.toSpliced(ancestry.mapped, 0, automatic),
      inherited: [mapped, listed],
      own: [automatic, node.parameters],
      classes: ancestry.classes,
      applications: applications.names,
      skipped: ancestry.skipped,
      parameters: model.merger.once([...mapped, automatic, ...listed, node.parameters]),
      exports: model.merger.once([...exports, node.exports]),
    };
  }

  #heritage(roots: Roots, options?: WalkOptions): Heritage {
    const namesOf = (mentions: readonly Mention[]): string[] => mentions.map(({ name }) => name);
    const key = JSON.stringify([namesOf(roots.mapped), namesOf(roots.listed)]);
    const known = this.#known.get(key);
    if (known && !options) return known;

    const ancestry = findAncestry(roots, this.model, this.context, options);
    const parameters = ancestry.order.map((each) => each.parameters);
    const exports = ancestry.order.map((each) => each.exports).filter(({ members }) => members.length > 0);
    const merged = (maps: readonly Mapping[]): Mapping[] =>
      maps.length > 0 ? [this.model.merger.shared(maps)] : [];
    const heritage = {
      ancestry,
      mapped: merged(parameters.slice(0, ancestry.mapped)),
      listed: merged(parameters.slice(ancestry.mapped)),
      exports: merged(exports),
    };
    if (!ancestry.isParticular && !options?.omitted) this.#known.set(key, heritage);
    return heritage;
  }
}

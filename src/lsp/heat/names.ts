import type { Span } from '../../document/index.ts';
import type { Place } from '../text/places.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Audience, environmentNames } from './environment-names.ts';
import { isWrittenIn, type Name } from './name.ts';
import { projectNames } from './project-names.ts';
import { templateNames } from './template-names.ts';
import { TemplateView } from './template-view.ts';
import { Types } from './types.ts';

/** A name as it is written at one place. */
export interface Mention {
  readonly span: Span;
  /** There are several where a `parameter_defaults` entry serves more than one template. */
  readonly names: readonly [Name, ...Name[]];
}

/** Tells what may be written at each place of one file. It lasts for one request. */
export class Names {
  readonly #types: Types;

  constructor(
    private readonly workspace: Workspace,
    private readonly path: string,
  ) {
    const environments = workspace.projectOf(path)?.environmentsOf(path) ?? [];
    const isLone = environments.length === 0 && workspace.kindOf(path) === 'environment';
    this.#types = new Types(workspace, isLone ? [path] : environments);
  }

  at(place: Place): Name[] {
    const { path } = this;
    switch (this.workspace.kindOf(path)) {
      case 'project':
        return projectNames(path, place, this.#types);
      case 'environment':
        return environmentNames(path, place, this.#types, this.#audience());
      default:
        return templateNames(path, place, this.#types);
    }
  }

  /** The names that are written at a place. A dotted attribute may hold several. */
  mentionsAt(place: Place): Mention[] {
    const byStart = new Map<number, [Name, ...Name[]]>();
    for (const name of this.at(place).filter((each) => isWrittenIn(each, place.text))) {
      const start = place.span.start + (name.prefix?.length ?? 0);
      byStart.set(start, [...(byStart.get(start) ?? []), name] as [Name, ...Name[]]);
    }
    return [...byStart].map(([start, names]) => ({
      span: place.span.source.span(start, start + names[0].label.length),
      names,
    }));
  }

  #audience(): Audience {
    const types = this.#types;
    const stacks = this.workspace.projectOf(this.path)?.stacksUsing(this.path) ?? [];
    const roots = [...new Set(stacks.map(({ template }) => template))].flatMap(
      (path) => types.template(path) ?? [],
    );
    const all = (): TemplateView[] => {
      const found = new Map<string, TemplateView>();
      const add = (type: unknown): void => {
        if (type instanceof TemplateView && !found.has(type.path)) found.set(type.path, type);
      };
      roots.forEach(add);
      for (const { name } of types.registry.mappedTypes) add(types.find(name, this.path));
      for (const template of found.values()) {
        for (const { label } of template.resources) {
          for (let each = types.resource(template, label); each; each = types.member(each)) add(each.type);
        }
      }
      return [...found.values()];
    };
    return { roots, all };
  }
}

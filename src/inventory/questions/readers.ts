import type { Diagnostic, Span } from '../../document/index.ts';
import { templatesIn } from '../explain/written.ts';
import type { Inventory } from '../inventory.ts';
import type { Definition } from '../model/definition.ts';
import { overlaps, splitPath } from '../syntax/path.ts';
import { referencesIn, spanOfReference } from '../syntax/reference.ts';
import type { Template } from '../tree/items.ts';
import { forEachNode } from './each-node.ts';

/** A value or a class's name that refers to the key, to a part of it, or to a map that holds it. */
export interface Reader {
  /** The class or node whose file has it. */
  readonly owner: string;
  readonly path: string;
  /** The path that it refers to. */
  readonly target: string;
  readonly span: Span;
  /** The nodes that inherit it. */
  readonly nodes: readonly string[];
}

export function readersOf(
  given: Inventory,
  key: string,
  nodes?: readonly string[],
): { readers: Reader[]; errors: Diagnostic[] } {
  const { settings } = given;
  const wanted = splitPath(key, settings);
  const readers = new Map<Template, Reader & { nodes: string[] }>();
  const note = (owner: Definition, template: Template, keys: readonly string[], node?: string): void => {
    const reference = referencesIn(template.parts).find((each) => each.keys === keys);
    const span = reference ? spanOfReference(template.span, reference.ordinal, settings) : template.span;
    const reader = readers.get(template) ?? {
      owner: owner.name,
      path: template.path,
      target: keys.join(settings.delimiter),
      span,
      nodes: [],
    };
    readers.set(template, reader);
    if (node !== undefined) reader.nodes.push(node);
  };
  const fixedTarget = (template: Template): readonly string[] | undefined =>
    fixedTargetsOf(template).find((keys) => overlaps(keys, wanted));

  const candidates = new Map<Definition, Template[]>();
  const candidatesIn = (file: Definition): Template[] => {
    if (!candidates.has(file))
      candidates.set(
        file,
        templatesOf(file).filter((each) => fixedTarget(each) || hasBuiltPath(each)),
      );
    return candidates.get(file) ?? [];
  };

  const { inventory, errors } = forEachNode(given, nodes, (inventory, name) => {
    const lineage = inventory.lineage(name);
    const evaluation = inventory.evaluate(lineage);
    const builtTarget = (template: Template): readonly string[] | undefined => {
      const targets: (readonly string[])[] = [];
      evaluation.onReference = (from, keys) => from === template && targets.push(keys);
      evaluation.expand(template);
      return targets.find((keys) => overlaps(keys, wanted));
    };
    for (const file of [...lineage.order, lineage.node]) {
      for (const template of candidatesIn(file)) {
        const keys = fixedTarget(template) ?? builtTarget(template);
        if (keys) note(file, template, keys, name);
      }
    }
  });

  // A class that no node inherits would break too, were the key to go.
  for (const file of nodes ? [] : inventory.model.allClasses()) {
    for (const template of candidatesIn(file)) {
      const keys = fixedTarget(template);
      if (keys) note(file, template, keys);
    }
  }
  return {
    readers: [...readers.values()].sort((left, right) => right.nodes.length - left.nodes.length),
    errors,
  };
}

function templatesOf({ parameters, exports, mentions }: Definition): Template[] {
  return [...mentions.map(({ item }) => item), parameters, exports].flatMap(templatesIn);
}

function fixedTargetsOf({ parts }: Template): (readonly string[])[] {
  const tests = parts.flatMap((part) =>
    typeof part !== 'string' && part.kind === 'query' ? part.tests : [],
  );
  return [
    ...referencesIn(parts).flatMap(({ keys }) => (keys ? [keys] : [])),
    ...tests.flatMap(({ against }) => ('ownKeys' in against ? [against.ownKeys] : [])),
  ];
}

/** Whether it has a reference such as `${a:${b}}`, which leads somewhere else on each node. */
function hasBuiltPath({ parts }: Template): boolean {
  return referencesIn(parts).some(({ keys }) => !keys);
}

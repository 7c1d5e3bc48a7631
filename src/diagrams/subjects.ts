import { Diagnostics, UNKNOWN } from '../document/index.ts';
import type { Branch } from '../inventory/index.ts';
import type { ProposalWithTree, Session } from '../operations/index.ts';
import { loadRecords, recordsForTemplate, requireStack, storedScope } from '../operations/index.ts';
import { findType, normalise, templateResource } from '../resources/index.ts';
import { toAddress } from '../state/index.ts';
import {
  type Blueprint,
  type BoundResource,
  type ResourceValues,
  type StackInputs,
  surveyBlueprint,
} from '../template/index.ts';
import { dependencyGraph, NOT_KNOWN, resolveStored, type Scope } from '../tree/index.ts';
import { sampleOf } from '../validate/index.ts';
import type { Box, Diagram } from './model.ts';

const NOTHING_KNOWN: ResourceValues = {
  reference: () => NOT_KNOWN,
  attribute: () => NOT_KNOWN,
  allAttributes: () => NOT_KNOWN,
};

/** Templates can nest each other many times over, and nobody could read more. */
const MOST_BOXES = 20_000;

/** One stack of a tree, and the way to those that it nests. */
interface Level {
  readonly blueprint: Blueprint;
  inner(resource: BoundResource): Level | undefined;
}

/** With no cloud and no values. One member stands for all of a group's. */
export function templateDiagram(inputs: StackInputs): Diagram {
  const found = new Diagnostics();
  const blueprint = surveyBlueprint(inputs, found, (name) => findType(name) !== undefined);
  found.throwIfErrors();
  return treeDiagram(sketchedLevel(blueprint as Blueprint));
}

export function planDiagram({ plan, root }: ProposalWithTree): Diagram {
  const { boxes, arrows } = treeDiagram(plannedLevel(root));
  const wanted = new Set(boxes.map(({ id }) => id));
  const actions = new Map(
    plan.steps.flatMap(({ address, action, target }) => (target ? [[address, action]] : [])),
  );
  const leaving = new Map(
    plan.steps.filter(({ address }) => !wanted.has(address)).map((step) => [step.address, step]),
  );
  const boxOf = (id: string, detail: string): Box => {
    const cut = id.lastIndexOf('/');
    const within = id.slice(0, Math.max(cut, 0));
    return {
      id,
      label: id.slice(cut + 1),
      detail,
      within: wanted.has(within) || leaving.has(toAddress(within)) ? within : undefined,
    };
  };
  return {
    boxes: [
      ...boxes.map((box) => ({ ...box, action: actions.get(toAddress(box.id)) })),
      ...[...leaving.values()].map(({ address, type, action }) => ({ ...boxOf(address, type), action })),
    ],
    arrows,
  };
}

/** As the stack was last asked to be. */
export async function deployedDiagram(session: Session, name: string): Promise<Diagram> {
  const { record } = await requireStack(session, name);
  const records = await loadRecords(session, record);
  const root = await storedScope(session, record, records);
  await resolveStored(root, recordsForTemplate(record, records));
  return treeDiagram(plannedLevel(root));
}

export function classDiagram(node: string, classes: readonly Branch[]): Diagram {
  const boxes = new Map<string, Box>([['', { id: '', label: node, detail: 'node' }]]);
  const arrows: [string, string][] = [];
  const add = (from: string, { name, position, classes: inner }: Branch): void => {
    boxes.set(name, { id: name, label: name, detail: position ? `merged as ${position}` : 'not found' });
    arrows.push([from, name]);
    for (const branch of inner) add(name, branch);
  };
  for (const branch of classes) add('', branch);
  return { boxes: [...boxes.values()], arrows };
}

function treeDiagram(root: Level): Diagram {
  const boxes: Box[] = [];
  const arrows: [string, string][] = [];
  const add = (level: Level, within: string | undefined): void => {
    const idOf = (name: string): string => (within === undefined ? name : `${within}/${name}`);
    for (const [name, needs] of dependencyGraph(level.blueprint)) {
      const resource = level.blueprint.resources.get(name) as BoundResource;
      boxes.push({ id: idOf(name), label: name, detail: resource.declaredType, within });
      for (const needed of needs) arrows.push([idOf(needed), idOf(name)]);
      const inner = boxes.length < MOST_BOXES && level.inner(resource);
      if (inner) add(inner, idOf(name));
    }
  };
  add(root, undefined);
  return { boxes, arrows };
}

function plannedLevel(scope: Scope): Level {
  return {
    blueprint: scope.blueprint,
    inner({ name }) {
      const nested = scope.nestedScope(name);
      return nested && plannedLevel(nested);
    },
  };
}

/** What cannot be opened stays one box. `validate` says why. */
function sketchedLevel(blueprint: Blueprint): Level {
  const open = (resource: BoundResource): Level | undefined => {
    const type = resource.type.kind === 'builtin' ? findType(resource.type.name) : templateResource;
    const sample =
      type?.kind === 'nested' &&
      sampleOf(resource, type, {
        values: normalise(type, resource.properties(NOTHING_KNOWN).values).values,
        secrecy: false,
      });
    if (!sample) return undefined;
    const binding = {
      template: sample.template,
      identity: { name: UNKNOWN, id: UNKNOWN, projectId: UNKNOWN },
      parameters: sample.parameters ?? { values: new Map(), secrecy: false },
      facade: { metadata: NOT_KNOWN, deletionPolicy: UNKNOWN, updatePolicy: UNKNOWN },
    };
    return sketchedLevel(blueprint.nested(resource.name, binding));
  };
  return { blueprint, inner: (resource) => new Diagnostics().attempt(() => open(resource)) };
}

import { deployedDiagram } from '../diagrams/index.ts';
import { commandHint, fromPlain, listed, type Plain, toJson, type Value } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import {
  destinationOf,
  listEvents,
  listResources,
  listStacks,
  type Preview,
  readOutputs,
  runTimes,
  type Session,
  showStack,
} from '../operations/index.ts';
import { headlinesOf, lossRemarks, orderRemarks, valueSections } from '../plan/index.ts';
import { masked } from '../tree/index.ts';
import type * as Wire from './wire.ts';

const MOST_EVENTS = 2000;
const MOST_SUBJECTS = 8;

export async function overviewOf(
  session: Session,
  planned: readonly string[],
  hasInventory: boolean,
): Promise<Wire.Overview> {
  const { name, authUrl, project, region } = destinationOf(session);
  const cloud = name ?? new URL(authUrl).host;
  const user = session.cloud.identity.userName;
  const built = await listStacks(session);
  const unbuilt = planned.filter((name) => !built.some((stack) => stack.name === name));
  const stacks = [...built, ...unbuilt.map((name) => ({ name, status: '', reason: '', updatedAt: '' }))];
  return { cloud, project, region, user, stacks, hasInventory };
}

/** What the template has, reached or not, and what is left over from an earlier one. */
export async function resourcesOf(session: Session, stack: string): Promise<Wire.Resource[]> {
  const [{ boxes, arrows }, recorded] = await Promise.all([
    deployedDiagram(session, stack),
    listResources(session, stack),
  ]);
  const needs = new Multimap<string, string>();
  for (const [from, to] of arrows) needs.add(to, from);
  const resources = new Map<string, Wire.Resource>();
  const add = (resource: Omit<Wire.Resource, 'needs'>): void =>
    void resources.set(resource.address, { ...resource, needs: [...needs.get(resource.address)] });
  for (const { id: address, label: name, detail: type, within = '' } of boxes)
    add({ address, name, type, within, status: '', reason: '', id: '' });
  for (const { resource: address, name, type, status, reason, id, retired } of recorded) {
    if (retired && resources.get(address)?.status) continue;
    add({ address, name, type, within: address.slice(0, -name.length - 1), status, reason, id: id ?? '' });
  }
  return [...resources.values()];
}

/** Newest first. */
export async function eventsOf(session: Session, stack: string): Promise<Wire.Event[]> {
  return (await listEvents(session, stack)).slice(-MOST_EVENTS).reverse();
}

export async function valuesOf(session: Session, stack: string): Promise<Wire.Values> {
  const [{ parameters }, outputs] = await Promise.all([
    showStack(session, stack),
    readOutputs(session, stack),
  ]);
  return {
    parameters: Object.entries(parameters),
    outputs: outputs.map(({ name, value, secret, errors }) => [
      name,
      errors[0]?.message ?? textOf(masked(value, secret)),
    ]),
  };
}

export async function timelineOf(session: Session, stack: string, run: number): Promise<Wire.Timeline> {
  const times = await runTimes(session, stack, run || undefined);
  const critical = new Set(times.criticalPath);
  const bars = times.stretches.map((stretch) => ({ ...stretch, isCritical: critical.has(stretch) }));
  return { runs: times.runs, run: times.run, bars: bars.sort((left, right) => left.start - right.start) };
}

export function planOf(preview: Preview): Wire.Plan {
  const { changes, unchanged, warnings } = preview;
  const shown = (value: Plain): string => (value === null ? '' : textOf(fromPlain(value)));
  return {
    opening: [
      ...headlinesOf([preview]).map(
        ({ sentence, subjects }) => `${sentence}: ${listed(subjects, MOST_SUBJECTS)}`,
      ),
      ...valueSections(preview).map(({ lines }) =>
        lines.flatMap(({ phrases }) => phrases.map(({ text }) => text)).join(' '),
      ),
    ],
    unchanged,
    warnings: warnings.map((warning) => [warning.message, commandHint(warning)].filter(Boolean).join(' ')),
    changes: changes.map((change) => ({
      resource: change.resource,
      type: change.type,
      action: change.action,
      remarks: [
        !change.certain && 'not certain until the run',
        change.reason,
        ...lossRemarks(change),
        ...orderRemarks(change),
      ].flatMap((remark) => remark || []),
      properties: change.properties.map(({ name, before, after, effect, note }) => ({
        ...{ name, before: shown(before), after: shown(after) },
        note: [effect === 'replace' && 'forces replacement', note].filter(Boolean).join('; '),
      })),
    })),
  };
}

export function textOf(value: Value): string {
  return typeof value === 'string' ? value : toJson(value, { unicode: true });
}

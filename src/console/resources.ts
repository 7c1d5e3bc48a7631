import { deployedDiagram } from '../diagrams/index.ts';
import { fromPlain, type PlainObject } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import { listResources, requireStack, type Session, showResource } from '../operations/index.ts';
import { NOT_BEGUN, type StackEvent, statusText, toAddress } from '../state/index.ts';
import { textOf } from './stacks.ts';
import type * as Wire from './wire.ts';

const UNREACHED = { status: '', reason: '', interrupted: false, id: '' };

/** What the template has, reached or not, what is left over from an earlier one, and what is being removed. */
export async function resourcesOf(session: Session, stack: string): Promise<Wire.Resource[]> {
  const { record } = await requireStack(session, stack);
  const [{ boxes, arrows }, recorded] = await Promise.all([
    deployedDiagram(session, stack),
    listResources(session, stack),
  ]);
  // Events are read last, so a record that has gone has its event.
  const events = await session.store.events(record.id);
  const lastRun = events.slice(
    Math.max(
      events.findLastIndex(({ origin }) => origin && !origin.aside),
      0,
    ),
  );
  const lastEvents = new Map<string, StackEvent>(events.map((event) => [event.address, event]));

  const needs = new Multimap<string, string>();
  for (const [from, to] of arrows) needs.add(to, from);
  const resources = new Map<string, Wire.Resource>();
  const add = (resource: Omit<Wire.Resource, 'needs'>): void =>
    void resources.set(resource.address, { ...resource, needs: [...needs.get(resource.address)] });

  for (const { id: address, label: name, detail: type, within = '' } of boxes)
    add({ address, name, type, within, ...UNREACHED });

  const isSettled = record.status === 'COMPLETE' && record.action !== 'ROLLBACK';
  for (const event of isSettled ? [] : lastRun) {
    const { address, type, action, status } = event;
    if (action !== 'DELETE' || status !== 'COMPLETE') continue;
    const name = resources.get(address)?.name ?? address.slice(address.lastIndexOf('/') + 1);
    add({ address, name, type, within: ownerOf(address, name), ...UNREACHED, status: statusText(event) });
  }

  const current = new Set(recorded.flatMap(({ resource, retired }) => (retired ? [] : resource)));
  for (const { resource: address, name, type, status, reason, id, retired } of recorded) {
    if (retired && current.has(address)) continue;
    const last = lastEvents.get(address);
    // A killed run leaves its last events in progress.
    const interrupted = status.endsWith('FAILED') && (last?.interrupted ?? last?.status === 'IN_PROGRESS');
    const isPaused =
      record.status === 'IN_PROGRESS' && last?.hook?.cleared === false && lastRun.includes(last);
    const shown = status === statusText(NOT_BEGUN) ? '' : status;
    add({
      address,
      name,
      type,
      within: ownerOf(address, name),
      status: shown,
      reason: isPaused ? last.reason : reason,
      interrupted,
      id: id ?? '',
    });
  }
  return withFailedOwners(resources);
}

/** A nested stack that holds a failure has failed, even if what it reported was another member's interruption. */
function withFailedOwners(resources: ReadonlyMap<string, Wire.Resource>): Wire.Resource[] {
  const all = [...resources.values()];
  const failed = new Set(all.filter(({ status, interrupted }) => status.endsWith('FAILED') && !interrupted));
  for (const { within } of failed) {
    const owner = resources.get(within);
    if (owner) failed.add(owner);
  }
  return all.map((resource) => (failed.has(resource) ? { ...resource, interrupted: false } : resource));
}

function ownerOf(address: string, name: string): string {
  return address.slice(0, -name.length - 1);
}

export async function resourceValuesOf(
  session: Session,
  stack: string,
  address: string,
): Promise<Wire.ResourceValues> {
  const { properties, attributes } = await showResource(session, stack, toAddress(address));
  const asTexts = (values: PlainObject): Wire.NamedTexts =>
    Object.entries(values).map(([name, value]) => [name, textOf(fromPlain(value)) || '""']);
  return { properties: asTexts(properties), attributes: asTexts(attributes) };
}

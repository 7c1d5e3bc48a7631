import { toJson, type Value } from '../document/index.ts';
import { destinationOf, readOutputs, type Session, showStack, summariseStack } from '../operations/index.ts';
import { masked } from '../tree/index.ts';
import type * as Wire from './wire.ts';

const UNBUILT = { status: '', reason: '', updatedAt: '', version: '', isBusy: false };

export async function overviewOf(
  session: Session,
  planned: readonly string[],
  hasInventory: boolean,
): Promise<Wire.Overview> {
  const { name, authUrl, project, region } = destinationOf(session);
  const cloud = name ?? new URL(authUrl).host;
  const user = session.cloud.identity.userName;
  const built = (await session.store.stacks()).map((stored) => {
    const { id, name, status, reason, updatedAt } = summariseStack(stored);
    const isBusy = stored.lockHolder !== undefined;
    const version = [id, stored.record.serial, status, updatedAt, isBusy].join(' ');
    return { name, status, reason, updatedAt, version, isBusy };
  });
  const unbuilt = planned.filter((name) => !built.some((stack) => stack.name === name));
  const stacks = [...built, ...unbuilt.map((name) => ({ name, ...UNBUILT }))];
  return { cloud, project, region, user, stacks, hasInventory };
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

export function textOf(value: Value): string {
  return typeof value === 'string' ? value : toJson(value, { unicode: true });
}

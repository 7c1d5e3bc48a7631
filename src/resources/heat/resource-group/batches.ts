import { describeType, Failure, fail, isDict, type Value } from '../../../document/index.ts';
import { type Nest, normaliseFields, type Props, p, range, type Schema, toProps } from '../../kit/index.ts';

const pacing = {
  max_batch_size: p.integer({ default: 1, constraints: [range(1)] }),
  pause_time: p.number({ doc: 'Seconds between batches.', default: 0, constraints: [range(0)] }),
};

export const updatePolicy = {
  batch_create: p.record(pacing),
  rolling_update: p.record({ ...pacing, min_in_service: p.integer({ default: 0, constraints: [range(0)] }) }),
};

type Policy = Props<typeof updatePolicy>;

export function readPolicy(written: Value): Policy {
  return readUpdatePolicy(updatePolicy, written);
}

export function readUpdatePolicy<S extends Schema>(schema: S, written: Value): Props<S> {
  const given = written ?? new Map();
  if (!isDict(given)) fail('wrong-type', `"update_policy" must be a map, not ${describeType(given)}.`);
  const { values, problems } = normaliseFields(schema, given);
  if (problems.length === 0) return toProps(schema, values);
  throw new Failure(problems.map(({ code, message, hint }) => ({ severity: 'error', code, message, hint })));
}

/** How many members must be added for the length of a rolling update, to keep enough in service. */
export function temporariesNeeded(
  { rolling_update: rolling }: Policy,
  names: readonly string[],
  existing: ReadonlyMap<string, unknown>,
): number {
  if (!rolling) return 0;
  const kept = names.filter((name) => existing.has(name)).length;
  const wanted = Math.min(rolling.min_in_service, names.length) + Math.min(rolling.max_batch_size, kept);
  return Math.max(0, wanted - new Set([...names, ...existing.keys()]).size);
}

/**
 * Splits the members into batches. New members come first, so that they are in service before any old one
 * is touched.
 */
export function paceMembers(
  { batch_create: create, rolling_update: rolling }: Policy,
  names: readonly string[],
  existing: ReadonlyMap<string, unknown>,
): Pick<Nest<never>, 'batches'> {
  const added = names.filter((name) => !existing.has(name));
  const kept = names.filter((name) => existing.has(name));
  const creations = inBatches(added, create?.max_batch_size ?? added.length);
  if (!rolling || kept.length === 0) {
    return create ? { batches: { members: creations, pauseSeconds: create.pause_time } } : {};
  }

  const members = [...creations, ...inBatches(kept, rolling.max_batch_size)];
  return { batches: { members, pauseSeconds: rolling.pause_time } };
}

export function inBatches(names: readonly string[], size: number): string[][] {
  const batches: string[][] = [];
  for (let start = 0; start < names.length; start += size) batches.push(names.slice(start, start + size));
  return batches;
}

import {
  type Dict,
  EMPTY_DICT,
  fail,
  isDict,
  isList,
  type PlainObject,
  parseJsonValue,
  toPlain,
  toText,
} from '../document/index.ts';
import type { StackView } from '../operations/index.ts';
import { INPUT_KEYS, inputsIn } from './inputs.ts';
import type { StackSpec } from './intake.ts';
import { asBoolean, asCount, badRequest, isEmpty, mapIn } from './request.ts';
import type { UserCall } from './route.ts';

type Settings = Omit<StackSpec, 'inputs'>;

const SPEC_KEYS = [...INPUT_KEYS, 'tags', 'timeout_mins', 'disable_rollback'];

/** The keys that a body may have, by the request's method. */
export const STACK_KEYS = {
  POST: ['stack_name', ...SPEC_KEYS, 'adopt_stack_data'],
  PUT: [...SPEC_KEYS, 'converge'],
  PATCH: [...SPEC_KEYS, 'converge', 'clear_parameters'],
};

const DEFAULTS: Settings = { tags: [], rollback: false };

export async function specToCreate(call: UserCall, body: Dict): Promise<StackSpec> {
  return { ...settingsIn(body, DEFAULTS), inputs: await inputsIn(call, body) };
}

/** A PATCH builds on all that is stored. A PUT keeps only the time-out and whether to roll back. */
export async function specToUpdate(call: UserCall, view: StackView, body: Dict): Promise<StackSpec> {
  const last = await call.service.intake.lastSpec(view);
  const isPatch = call.method === 'PATCH';
  const settings = settingsIn(body, isPatch ? last : { ...last, tags: [] });
  const fixDrift = asBoolean('converge', body.get('converge'));
  return { ...settings, fixDrift, inputs: await inputsIn(call, body, isPatch ? last.inputs : undefined) };
}

/**
 * Whether a PATCH gives no new inputs, and only applies the stored ones again. Clients send empty maps for
 * what they lack.
 */
export function repeatsStoredInputs(body: Dict): boolean {
  return [...body].every(
    ([key, value]) =>
      key === 'existing' || value === null || (INPUT_KEYS.includes(toText(key)) && isEmpty(value)),
  );
}

export interface Adoption {
  /** The request's body, with the export filling in what the body lacks. */
  readonly body: Dict;
  readonly resources: PlainObject;
}

export function adoptionIn({ service }: UserCall, body: Dict): Adoption | undefined {
  const given = body.get('adopt_stack_data');
  if (!given) return undefined;
  if (!service.config.allowAdopt) fail('not-enabled', 'The operator has not enabled adopting stacks.');
  const data = typeof given === 'string' ? parseJsonValue(given) : given;
  if (!isDict(data)) badRequest('"adopt_stack_data" must be a JSON object.');

  const exported = mapIn(data, 'environment');
  const own = body.get('environment') || EMPTY_DICT;
  const settings = new Map([...exported].filter(([section]) => section !== 'parameters'));
  const completed = new Map(body)
    .set('template', data.get('template') ?? body.get('template') ?? null)
    .set('files', new Map([...mapIn(data, 'files'), ...mapIn(body, 'files')]))
    .set('environment', isDict(own) && own.size === 0 ? settings : own)
    .set('parameters', new Map([...mapIn(exported, 'parameters'), ...mapIn(body, 'parameters')]));
  return { body: completed, resources: toPlain(mapIn(data, 'resources')) as PlainObject };
}

function settingsIn(body: Dict, otherwise: Settings): Settings {
  const disabled = asBoolean('disable_rollback', body.get('disable_rollback'));
  return {
    tags: tagsIn(body) ?? otherwise.tags,
    rollback: disabled === undefined ? otherwise.rollback : !disabled,
    timeoutMinutes: asCount('timeout_mins', body.get('timeout_mins')) || otherwise.timeoutMinutes,
  };
}

function tagsIn(body: Dict): string[] | undefined {
  const given = body.get('tags') ?? undefined;
  if (given === undefined) return undefined;
  const tags = typeof given === 'string' ? given.split(',') : given;
  if (!isList(tags) || tags.some((tag) => typeof tag !== 'string'))
    badRequest('"tags" must be a list of strings, or one string with commas.');
  return [...new Set(tags.map(toText).filter(Boolean))];
}

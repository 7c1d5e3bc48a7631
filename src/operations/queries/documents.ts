import {
  type Dict,
  dict,
  EMPTY_DICT,
  fromPlain,
  isDict,
  parseDocument,
  parseYaml,
  Source,
  toValue,
  type Value,
} from '../../document/index.ts';
import { toResourceData } from '../../engine/index.ts';
import { NOT_BEGUN } from '../../state/index.ts';
import type { Blueprint, StackInputs } from '../../template/index.ts';
import type { Records } from '../../tree/index.ts';
import { storedInputs } from '../session/stored-stack.ts';
import type { StackView } from './stack-view.ts';

/** The inputs that the root stack was last asked to match. */
export function inputsOf({ session, root }: StackView): Promise<StackInputs> {
  return storedInputs(session, root.record) as Promise<StackInputs>;
}

/** A stack's template. A group has none of its own, so it gets one that lists its members. */
export async function templateOf(view: StackView): Promise<Value> {
  const source = (await view.scope())?.blueprint.source;
  if (source) return toValue(parseDocument(source));
  const scope = await view.whole();
  const resources = [...(scope?.blueprint.resources.values() ?? [])].map((resource): [string, Value] => {
    const properties = scope ? resource.properties(scope).values : EMPTY_DICT;
    return [resource.name, dict({ type: resource.declaredType, properties })];
  });
  return dict({ heat_template_version: '2015-04-30', resources: new Map(resources) });
}

/**
 * The URL scheme of the files that a service's operator adds to every stack. Clients are not shown those
 * files.
 */
export const GLOBAL_SCHEME = 'global:';

export function isGlobalName(name: string): boolean {
  return name.startsWith(GLOBAL_SCHEME);
}

/** The client's environments and direct values as one environment. */
export function mergedEnvironment({ environments, files, parameters }: StackInputs): Dict {
  const empty = { parameters, parameter_defaults: EMPTY_DICT, event_sinks: [] };
  return environments
    .filter((name) => !isGlobalName(name))
    .map((name) => parseYaml(new Source(name, files.get(name) ?? ''), { textKeys: true }))
    .map((node) => (node ? toValue(node) : null))
    .reduce<Dict>(
      (all, one) => (isDict(one) ? overlay(all, one, Number.POSITIVE_INFINITY) : all),
      dict({ ...empty, resource_registry: dict({ resources: EMPTY_DICT }) }),
    );
}

/** All of a stack's environments as one. A nested stack's parameters are what its owner gives it. */
export async function environmentOf(view: StackView): Promise<Dict> {
  const merged = new Map([['encrypted_param_names', []], ...mergedEnvironment(await inputsOf(view))]);
  const blueprint = (await view.scope())?.blueprint;
  const given = merged.get('parameters') as Dict;
  const applied = view.owner
    ? (blueprint?.parameters.values ?? EMPTY_DICT)
    : asApplied(given, merged, blueprint);
  return new Map(merged).set('parameters', applied);
}

/**
 * The parameters as they were applied. If environments merge their values, only the bound template knows the
 * result.
 */
function asApplied(given: Dict, environment: Dict, blueprint: Blueprint | undefined): Dict {
  if (!blueprint || !environment.has('parameter_merge_strategies')) return given;
  return new Map([...given].map(([name, value]) => [name, blueprint.parameters.values.get(name) ?? value]));
}

function overlay(earlier: Dict, later: Dict, depth: number): Dict {
  const merged = new Map(earlier);
  for (const [key, value] of later) {
    const old = earlier.get(key);
    // Each parameter's value is replaced whole.
    const inner = key === 'parameters' || key === 'parameter_defaults' ? 1 : depth - 1;
    merged.set(key, depth > 1 && isDict(old) && isDict(value) ? overlay(old, value, inner) : value);
  }
  return merged;
}

/** The files that were sent with the template, not counting the template itself. */
export async function filesOf(view: StackView): Promise<Map<string, string>> {
  const { files } = await inputsOf(view);
  return new Map([...files].filter(([name]) => !isMadeUpName(name) && !isGlobalName(name)));
}

/** Whether Hearth made the name up. A text that came with no file name gets one in brackets. */
export function isMadeUpName(name: string): boolean {
  return /^\(.*\)$/.test(name);
}

/** A stack in the form that Heat exports and adopts, secrets and all. */
export async function heatExportOf(view: StackView, projectId: string, known?: Records): Promise<Dict> {
  const records = known ?? (await view.records(Number.POSITIVE_INFINITY));
  const resources = new Map<string, Value>();
  for (const { name, type, record } of await view.members(records)) {
    const nested = view.nested(record);
    const { action, status } = record?.lastEvent ?? NOT_BEGUN;
    const facts = { name, resource_id: record?.phase.id ?? null, type, action, status, metadata: {} };
    const described = nested
      ? await heatExportOf(nested, projectId, records)
      : fromPlain({ ...facts, resource_data: toResourceData(record?.data) });
    resources.set(name, described);
  }
  const { action, status } = view.owner?.lastEvent ?? view.root.record;
  return dict({
    name: view.name,
    id: view.id,
    action,
    status,
    environment: await environmentOf(view),
    files: view.owner ? EMPTY_DICT : await filesOf(view),
    template: await templateOf(view),
    resources,
    project_id: projectId,
    stack_user_project_id: null,
    tags: view.owner ? [] : view.root.record.tags,
  });
}

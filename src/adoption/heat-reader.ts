import {
  type Dict,
  EMPTY_DICT,
  isDict,
  isList,
  type PlainObject,
  parseJsonValue,
  toText,
  toYaml,
  type Value,
} from '../document/index.ts';
import { CloudError, type Route, type Service, unlessMissing } from '../openstack/index.ts';
import type { StackInputs } from '../template/index.ts';

const TEMPLATE = '(template)';
const ENVIRONMENT = '(environment)';
const PAGE = 200;
/** Heat cuts this down to its own limit on nesting. */
const EVERY_LEVEL = 100;

/** Heat answers 400 to an export unless its operator has set `enable_stack_abandon`. */
const EXPORT_REFUSALS = [400, 403];

/** A stack, as Heat's API shows it. */
export interface HeatStack {
  readonly id: string;
  readonly stack_name: string;
  readonly stack_status: string;
  readonly stack_status_reason: string | null;
  readonly stack_user_project_id: string | null;
  readonly creation_time: string;
  readonly updated_time: string | null;
  readonly stack_owner: string | null;
  readonly tags: readonly string[] | null;
  readonly parent: string | null;
  /** The owning project, which only an administrator's listing shows. */
  readonly project?: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly outputs?: readonly { readonly output_key: string; readonly output_value: unknown }[];
  readonly disable_rollback: boolean;
  readonly timeout_mins: number | null;
}

export interface HeatResource {
  readonly resource_name: string;
  readonly resource_type: string;
  readonly resource_status: string;
  readonly resource_status_reason: string | null;
  readonly physical_resource_id: string | null;
  readonly creation_time: string;
}

export interface HeatEvent extends Omit<HeatResource, 'resource_type' | 'creation_time'> {
  readonly id: string;
  readonly event_time: string;
}

export type StackIdentifier = Pick<HeatStack, 'id' | 'stack_name'>;

/** Reads from Heat's ordinary API, and never writes. */
export class HeatReader {
  constructor(private readonly heat: Service) {}

  /** The root stacks that the login can see, which for an administrator are every project's. */
  async roots(): Promise<HeatStack[]> {
    const all: HeatStack[] = [];
    for (;;) {
      const query = {
        limit: PAGE,
        marker: all.at(-1)?.id,
        show_hidden: true,
        sort_dir: 'asc',
        sort_keys: 'creation_time',
      };
      const { stacks } = await this.heat.get<{ stacks: HeatStack[] }>(['stacks'], { query });
      if (stacks.length === 0) return all;
      all.push(...stacks);
    }
  }

  /** Finds a root or nested stack by its id. It lists, because a GET by id alone answers with a redirect. */
  async named(id: string): Promise<HeatStack | undefined> {
    const query = { id, show_nested: true, show_hidden: true };
    return (await this.heat.get<{ stacks: HeatStack[] }>(['stacks'], { query })).stacks[0];
  }

  async detail(stack: StackIdentifier): Promise<HeatStack> {
    return (await this.heat.get<{ stack: HeatStack }>(routeOf(stack))).stack;
  }

  /** The stack's resources, oldest first. */
  async resources(stack: StackIdentifier): Promise<HeatResource[]> {
    const all = await this.heat.list<HeatResource>(routeOf(stack, 'resources'), 'resources');
    const age = ({ creation_time, resource_name }: HeatResource): string =>
      `${creation_time} ${resource_name}`;
    return all.sort((left, right) => (age(left) < age(right) ? -1 : 1));
  }

  resourcesAtEveryLevel(stack: StackIdentifier): Promise<HeatResource[]> {
    return this.heat.list(routeOf(stack, 'resources'), 'resources', { query: { nested_depth: EVERY_LEVEL } });
  }

  async attributes(stack: StackIdentifier, resource: string): Promise<PlainObject> {
    const route = routeOf(stack, 'resources', resource);
    return (await this.heat.get<{ resource: { attributes?: PlainObject } }>(route)).resource.attributes ?? {};
  }

  async metadata(stack: StackIdentifier, resource: string): Promise<Dict> {
    const route = routeOf(stack, 'resources', resource, 'metadata');
    return dictIn(await this.#document(route), 'metadata');
  }

  /** A software deployment or config, as values. */
  async software(kind: 'deployment' | 'config', id: string): Promise<Dict | undefined> {
    const body = await unlessMissing(this.#document([`software_${kind}s`, id]));
    return body && dictIn(body, `software_${kind}`);
  }

  /** The stack's own events and those of its resources, oldest first. */
  events(stack: StackIdentifier): Promise<HeatEvent[]> {
    return this.heat.list<HeatEvent>(routeOf(stack, 'events'), 'events', { query: { sort_dir: 'asc' } });
  }

  /** The type and the properties that a resource had at one of its events, with nothing masked. */
  async definitionAt(
    stack: StackIdentifier,
    { resource_name, id }: HeatEvent,
  ): Promise<{ type: string; properties: Dict }> {
    const event = dictIn(
      await this.#document(routeOf(stack, 'resources', resource_name, 'events', id)),
      'event',
    );
    return {
      type: toText(event.get('resource_type') ?? ''),
      properties: dictIn(event, 'resource_properties'),
    };
  }

  /** The stack's snapshots. The `data` of each is an export of the stack as it then was. */
  async snapshots(stack: StackIdentifier): Promise<Dict[]> {
    const all = (await this.#document(routeOf(stack, 'snapshots'))).get('snapshots');
    return isList(all) ? all.filter(isDict) : [];
  }

  /** The stack's export, which alone has hidden values and the keys of signed URLs. `undefined` if Heat refuses it. */
  export(stack: StackIdentifier): Promise<Dict | undefined> {
    return this.#document(routeOf(stack, 'export')).catch((error) => {
      if (error instanceof CloudError && EXPORT_REFUSALS.includes(error.facts.status ?? 0)) return undefined;
      throw error;
    });
  }

  /** The stack's inputs, with each hidden value masked. */
  async inputs(stack: StackIdentifier): Promise<StackInputs> {
    const parts = ['template', 'environment', 'files'].map(
      async (part) => [part, await this.#document(routeOf(stack, part))] as const,
    );
    return inputsIn(new Map(await Promise.all(parts)));
  }

  /** Fetches JSON as text and parses it into values, so that 1.0 stays distinct from 1. */
  async #document(route: Route): Promise<Dict> {
    const value = parseJsonValue(await this.heat.get<string>(route, { raw: true }));
    return isDict(value) ? value : EMPTY_DICT;
  }
}

/** The inputs in one of Heat's exports. */
export function inputsIn(exported: Dict): StackInputs {
  const environment = dictIn(exported, 'environment');
  const sections = ['parameter_defaults', 'resource_registry'].map(
    (name) => [name, dictIn(environment, name)] as const,
  );
  const texts = [...dictIn(exported, 'files')].map(([name, text]) => [toText(name), toText(text)] as const);
  return {
    template: TEMPLATE,
    environments: [ENVIRONMENT],
    files: new Map([
      ...texts,
      [TEMPLATE, toYaml(dictIn(exported, 'template'))],
      [ENVIRONMENT, toYaml(new Map(sections))],
    ]),
    parameters: dictIn(environment, 'parameters'),
  };
}

export function dictIn(parent: Dict, key: string): Dict {
  const value: Value | undefined = parent.get(key);
  return isDict(value) ? value : EMPTY_DICT;
}

/** Heat leaves the zone out of some of its times, all of which are in UTC. */
export function timeOf(text: string): number {
  return Date.parse(text.endsWith('Z') ? text : `${text}Z`);
}

function routeOf({ stack_name, id }: StackIdentifier, ...rest: string[]): Route {
  return ['stacks', stack_name, id, ...rest];
}

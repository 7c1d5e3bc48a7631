import type { PlainObject } from '../../document/index.ts';
import { type Query, type Route, unlessMissing } from '../../openstack/index.ts';
import type { Fields, ServiceName } from './collection.ts';
import type { Context } from './context.ts';
import { deviations } from './drift.ts';
import { type Property, p, range } from './property.ts';
import { relationHandlers } from './relation.ts';
import { defineResource, type ObjectType } from './type.ts';

interface QuotaShape {
  readonly type: string;
  readonly doc: string;
  readonly service: ServiceName;
  /** The route of the quotas, to which the project's id is added. */
  readonly route: Route;
  /** The key that wraps the limits in a body. */
  readonly key: string;
  readonly query?: Query;
  readonly limits: readonly string[];
  readonly deprecatedLimits?: readonly string[];
}

type QuotaProps = Fields & { readonly project: string };

/** A project's limits in one service. A limit that is taken away goes back to the cloud's default. */
export function defineQuota(shape: QuotaShape): ObjectType {
  const { type, doc, limits, deprecatedLimits = [] } = shape;
  const limit = (name: string): [string, Property] => [
    name,
    p.integer({
      onChange: 'update',
      constraints: [range(-1)],
      support: deprecatedLimits.includes(name) ? 'deprecated' : 'supported',
    }),
  ];

  return defineResource({
    type,
    doc: `${doc} -1 means no limit.`,
    properties: {
      project: p.ref('keystone.project', { required: true }),
      ...Object.fromEntries(limits.map(limit)),
    },
    check(props, report) {
      if (Object.keys(props).every((name) => name === 'project'))
        report([], 'A quota must set at least one limit.');
    },

    read: (context, { props }) => fetchLimits(shape, context, props.project),
    drift: (_context, { props }, live) => deviations(props, live as object),
    ...relationHandlers<QuotaProps>(async (context, props, forms) => {
      const stale = forms.find((form) => Object.keys(form).some((name) => props?.[name] === undefined));
      if (stale) await resetLimits(shape, context, stale.project, forms.flatMap(Object.keys));
      if (!props) return;
      const { project, ...values } = props;
      await putLimits(shape, context, project, values);
    }),

    planning: { claims: ({ project }) => [{ key: `${type} of project ${project}` }] },
  });
}

async function fetchLimits(
  { service, route, key }: QuotaShape,
  { cloud }: Context,
  project: string,
): Promise<Fields | undefined> {
  return (await unlessMissing(cloud[service].get<Record<string, Fields>>([...route, project])))?.[key];
}

async function putLimits(
  { service, route, key, query = {} }: QuotaShape,
  { cloud }: Context,
  project: string,
  limits: object,
): Promise<void> {
  await cloud[service].put([...route, project], { [key]: limits }, { query });
}

/** No service can reset a single limit. So all are reset, and those that others had set are then put back. */
async function resetLimits(
  shape: QuotaShape,
  context: Context,
  project: string,
  own: readonly string[],
): Promise<void> {
  const { cloud, guests } = context;
  // The note outlives a crash between the two steps.
  const before = (guests.notes.limits ?? (await fetchLimits(shape, context, project)) ?? {}) as PlainObject;
  await guests.note({ limits: before });
  await unlessMissing(cloud[shape.service].delete([...shape.route, project]));

  const defaults = await fetchLimits(shape, context, project);
  // Octavia shows "loadbalancer" as "load_balancer".
  const isOwn = (name: string): boolean => own.includes(name) || own.includes(name.replace('_', ''));
  const others = Object.entries(before).filter(
    ([name, limit]) => typeof limit === 'number' && limit !== defaults?.[name] && !isOwn(name),
  );
  if (others.length > 0) await putLimits(shape, context, project, Object.fromEntries(others));
  await guests.note({ limits: undefined });
}

import { type Query, type Route, unlessMissing } from '../../openstack/index.ts';
import type { Fields, ServiceName } from './collection.ts';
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

/** A project's limits in one service. Deleting it puts all of them back to the cloud's defaults. */
export function defineQuota(shape: QuotaShape): ObjectType {
  const { type, doc, service, route, key, query = {}, limits, deprecatedLimits = [] } = shape;
  const limit = (name: string): [string, Property] => [
    name,
    p.integer({
      onChange: 'update',
      constraints: [range(-1)],
      support: deprecatedLimits.includes(name) ? 'deprecated' : 'supported',
      history: "Taking one limit away first puts all of the project's back to the defaults.",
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

    async read({ cloud }, { props }) {
      return (await unlessMissing(cloud[service].get<Fields>([...route, props.project])))?.[key];
    },
    drift: (_context, { props }, live) => deviations(props, live as object),
    ...relationHandlers<QuotaProps>(async ({ cloud }, props, forms) => {
      // No service can reset a single limit, so removing one resets all of them first.
      const stale = forms.find((form) => Object.keys(form).some((name) => props?.[name] === undefined));
      if (stale) await unlessMissing(cloud[service].delete([...route, stale.project]));
      if (!props) return;
      const { project, ...values } = props;
      await cloud[service].put([...route, project], { [key]: values }, { query });
    }),

    planning: { claims: ({ project }) => [{ key: `${type} of project ${project}` }] },
  });
}

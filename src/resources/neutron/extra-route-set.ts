import { unlessMissing } from '../../openstack/index.ts';
import {
  type Context,
  defineResource,
  missingEntries,
  type OpenObject,
  type Props,
  p,
  relationHandlers,
} from '../kit/index.ts';
import { routers } from './api.ts';
import { routeSetCapture } from './capture/networks.ts';
import { ADDRESS, PREFIX } from './common.ts';

const properties = {
  router: p.ref('neutron.router', { required: true }),
  routes: p.listOf(
    p.record({
      destination: p.string({ ...PREFIX, required: true }),
      nexthop: p.string({ ...ADDRESS, required: true }),
    }),
    { default: [], onChange: 'update', unordered: true },
  ),
};

type SetProps = Props<typeof properties>;
type ExtraRoute = SetProps['routes'][number];

export const extraRouteSet = defineResource({
  type: 'OS::Neutron::ExtraRouteSet',
  doc: 'Several static routes of a router, added and removed together. Its other routes are left alone.',
  properties,

  async read({ cloud }, { props }) {
    const router = await routers.read(cloud, props.router);
    return router && { missing: without(props.routes, routesOf(router)).map(describe) };
  },
  fault: ({ missing }) =>
    missing.length > 0 ? `its router has lost the ${missing.join(', the ')}` : undefined,
  drift(_context, { props }, { missing }) {
    const routes = props.routes.map(describe);
    return missingEntries(
      'routes',
      routes,
      routes.filter((route) => !missing.includes(route)),
    );
  },
  ...relationHandlers(setRoutes),

  lock: ({ router }) => `router ${router}`,

  naming: {
    // The reference is the router's id, as in Heat. The set's own id differs, since several sets can share a
    // router.
    reference: ({ props }) => props.router,
  },
  planning: {
    claims: ({ router, routes }) =>
      routes.map((route) => ({
        key: `${describe(route)} of router ${router}`,
        release: { routes: without(routes, [route]) },
      })),
    after: [{ type: 'OS::Neutron::RouterInterface', sharing: { own: ['router'], theirs: ['router'] } }],
  },
  capture: routeSetCapture,
});

/**
 * Adds and removes routes. Both calls are atomic in Neutron, and do nothing for a route that is already as
 * asked.
 */
async function setRoutes(
  { cloud }: Context,
  props: SetProps | undefined,
  forms: readonly SetProps[],
): Promise<void> {
  const send = (action: string, { router }: SetProps, routes: readonly ExtraRoute[]): Promise<unknown> =>
    routes.length > 0
      ? cloud.network.put(['routers', router, action], { router: { routes } })
      : Promise.resolve();
  if (props) await send('add_extraroutes', props, props.routes);
  for (const form of forms)
    await unlessMissing(send('remove_extraroutes', form, without(form.routes, props?.routes ?? [])));
}

function routesOf(router: OpenObject): readonly ExtraRoute[] {
  return (router.routes ?? []) as readonly ExtraRoute[];
}

function without(routes: readonly ExtraRoute[], others: readonly ExtraRoute[]): ExtraRoute[] {
  const unwanted = new Set(others.map(describe));
  return routes.filter((route) => !unwanted.has(describe(route)));
}

function describe({ destination, nexthop }: ExtraRoute): string {
  return `route to ${destination} through ${nexthop}`;
}

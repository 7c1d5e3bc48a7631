import manifest from '../../../package.json' with { type: 'json' };
import { PROJECT, type Route } from '../route.ts';

const REVISION = `hearth ${manifest.version}`;

/** Why a check failed is only in the log, since this needs no token. */
export const READINESS_ROUTE: Route = {
  method: 'GET',
  path: '/readiness',
  summary: 'Say whether the service can log in, reach its state and have jobs run',
  access: 'public',
  async handle({ service }) {
    const outcomes = [...(await service.readiness.check())];
    const ready = outcomes.every(([, error]) => !error);
    const checks = Object.fromEntries(outcomes.map(([name, error]) => [name, error ? 'failed' : 'ok']));
    return { status: ready ? 200 : 503, body: { ready, checks } };
  },
};

/** The routes that both Heat's API and the CFN API have. */
export const ROOT_ROUTES: readonly Route[] = [
  ...['/', '/versions'].map(
    (path): Route => ({
      method: 'GET',
      path,
      summary: "List the API's versions",
      access: 'public',
      status: 300,
      handle({ endpoint }) {
        const links = [{ rel: 'self', href: `${endpoint}/v1/` }];
        return { status: 300, body: { versions: [{ id: 'v1.0', status: 'CURRENT', links }] } };
      },
    }),
  ),
  {
    method: 'GET',
    path: '/healthcheck',
    summary: 'Say whether the service can reach its state',
    access: 'public',
    async handle({ service }) {
      await service.jobs.unfinished();
      return { headers: { 'content-type': 'text/plain' }, text: 'OK' };
    },
  },
  READINESS_ROUTE,
];

export const ABOUT_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${PROJECT}/build_info`,
    summary: "Give the service's version",
    access: 'build_info:build_info',
    handle: () => ({ body: { api: { revision: REVISION }, engine: { revision: REVISION } } }),
  },
  {
    method: 'GET',
    path: `${PROJECT}/services`,
    summary: 'List the processes that run jobs',
    access: 'service:index',
    async handle({ service: { worker, clock } }) {
      const time = (milliseconds: number): string => new Date(milliseconds).toISOString().replace('Z', '000');
      const services = (await worker.engines()).map(({ id, host, startedAt }) => ({
        id,
        engine_id: id,
        binary: 'hearth',
        host,
        hostname: host,
        topic: 'engine',
        status: 'up',
        report_interval: 60,
        created_at: time(startedAt),
        updated_at: time(clock.now()),
        deleted_at: null,
      }));
      return { body: { services } };
    },
  },
];

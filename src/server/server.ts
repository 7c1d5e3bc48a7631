import { Server as TlsServer } from 'node:tls';
import { fail, systemReason } from '../document/index.ts';
import type { Transport } from '../openstack/index.ts';
import { type Api, buildApp } from './app.ts';
import { cfnErrorReply } from './cfn/replies.ts';
import type { Reloadable } from './config.ts';
import type { ServiceOptions } from './core.ts';
import { GUESTS_CFN_ROUTES } from './guests/routes.ts';
import { AccessPolicy } from './policy/access-policy.ts';
import { keepPurging } from './purging.ts';
import type { Call, Reply } from './route.ts';
import { READINESS_ROUTE } from './routes/about.ts';
import { CFN_ROUTES, HEAT_ROUTES } from './routes/index.ts';
import { metricsRoute } from './routes/metrics.ts';
import { makeService, type Service } from './service.ts';

/** What a process does: answer requests, run jobs, or both. */
export type Role = 'api' | 'worker' | 'both';

export interface ServerOptions extends ServiceOptions {
  readonly role?: Role | undefined;
  /** Answers other services' paths on the port of Heat's API, as the sandbox needs. */
  readonly neighbours?: Transport | undefined;
}

export interface Server {
  readonly service: Service;
  /** Where each API listens. */
  readonly url: string | undefined;
  readonly cfnUrl: string | undefined;
  readonly metricsUrl: string | undefined;
  /** Takes effect for new connections and requests. Throws, and changes nothing, if it would turn TLS on or off. */
  reload(settings: Reloadable): void;
  /** Answers the requests under way, and takes no more. Another process, or the next, carries on with the jobs. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { config, neighbours, role = 'both' } = options;
  const service = await makeService(options, role !== 'api');
  const closers: (() => PromiseLike<unknown>)[] = [() => service.worker.stop()];
  const close = async (): Promise<void> => {
    for (const closer of closers) await closer();
  };
  const listeners: unknown[] = [];
  const reload = ({ tls, policy = new AccessPolicy() }: Reloadable): void => {
    if (!tls !== !config.tls) fail('bad-config', 'Turning "tls" on or off takes a restart.');
    for (const listener of listeners)
      if (tls && listener instanceof TlsServer) listener.setSecureContext(tls);
    service.policy = policy;
  };
  const listen = async (api: Api, port: number, host = config.host): Promise<string> => {
    const app = buildApp(service, api);
    listeners.push(app.server);
    closers.unshift(() => app.close());
    return app
      .listen({ host, port })
      .catch((error) =>
        fail('cannot-listen', `Cannot listen on port ${port} of ${host}: ${systemReason(error)}.`),
      );
  };
  const listenForClients = async (): Promise<Pick<Server, 'url' | 'cfnUrl'>> => {
    const cfn = { name: 'cfn', routes: CFN_ROUTES, publicUrl: config.cfnUrl, errorReply: cfnErrorReply };
    const cfnUrl = config.cfnPort === undefined ? undefined : await listen(cfn, config.cfnPort);
    const routes = cfnUrl ? HEAT_ROUTES : [...HEAT_ROUTES, ...GUESTS_CFN_ROUTES];
    const elsewhere = neighbours && ((call: Call) => passOn(call, neighbours));
    const url = await listen({ name: 'heat', routes, publicUrl: config.publicUrl, elsewhere }, config.port);
    // The URLs are set before any job resumes, since a job may give them to a guest.
    const api = config.publicUrl ?? url;
    service.guests = { ...service.guests, urls: { api, cfn: cfnUrl ? (config.cfnUrl ?? cfnUrl) : api } };
    return { url, cfnUrl };
  };

  try {
    let metricsUrl: string | undefined;
    if (config.metrics) {
      const { Metrics } = await import('./metrics.ts');
      service.metrics = new Metrics(service);
      metricsUrl = await listen(
        { name: 'metrics', routes: [metricsRoute(service.metrics), READINESS_ROUTE] },
        config.metrics.port,
        config.metrics.host,
      );
    }
    const urls = role === 'worker' ? { url: undefined, cfnUrl: undefined } : await listenForClients();
    await service.worker.start();
    if (role !== 'api') closers.push(keepPurging(service));
    return { service, ...urls, metricsUrl, reload, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function passOn({ method, url, headers, text }: Call, transport: Transport): Promise<Reply> {
  const request = {
    method,
    url: url.href,
    headers: headers as Record<string, string>,
    body: text || undefined,
  };
  const { body, ...answer } = await transport(request);
  return { ...answer, text: body };
}

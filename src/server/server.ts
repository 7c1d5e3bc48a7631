import { type Api, buildApp } from './app.ts';
import { GUESTS_CFN_ROUTES } from './guests/routes.ts';
import { CFN_ROUTES, HEAT_ROUTES } from './routes/index.ts';
import { Service, type ServiceOptions } from './service.ts';

export interface Server {
  readonly service: Service;
  /** Where each API listens. */
  readonly url: string;
  readonly cfnUrl: string | undefined;
  /** Stops taking requests. Operations under way carry on at the next start. */
  close(): Promise<void>;
}

export async function startServer(options: ServiceOptions): Promise<Server> {
  const service = new Service(options);
  const { host, port, cfnPort, publicUrl, cfnUrl } = options.config;
  const closers: (() => PromiseLike<unknown>)[] = [() => service.worker.stop()];
  const close = async (): Promise<void> => {
    for (const closer of closers) await closer();
  };
  const listen = (api: Api, port: number): Promise<string> => {
    const app = buildApp(service, api);
    closers.unshift(() => app.close());
    return app.listen({ host, port });
  };
  try {
    const cfn =
      cfnPort === undefined ? undefined : await listen({ routes: CFN_ROUTES, publicUrl: cfnUrl }, cfnPort);
    const url = await listen(
      { routes: cfn ? HEAT_ROUTES : [...HEAT_ROUTES, ...GUESTS_CFN_ROUTES], publicUrl },
      port,
    );
    // A job that carries on may hand these to a guest.
    const api = publicUrl ?? url;
    service.guests = { ...service.guests, urls: { api, cfn: cfn ? (cfnUrl ?? cfn) : api } };
    await service.worker.start();
    return { service, url, cfnUrl: cfn, close };
  } catch (error) {
    await close();
    throw error;
  }
}

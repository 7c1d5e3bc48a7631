import type { Cloud, Connector, Fence, StackDomain, Token } from '../../openstack/index.ts';
import { Cache } from '../cache.ts';
import type { StackDomainConfig } from '../config.ts';

interface DomainLogin extends Pick<StackDomain, 'id' | 'authUrl'> {
  readonly cloud: Cloud;
}

/** Logs the stack domain's administrator in when a guest first needs a user. */
export function lazyStackDomain(
  connector: () => Promise<Connector>,
  config: StackDomainConfig,
): (fence?: Fence) => Promise<StackDomain> {
  const { domain, user, password, role } = config;
  const credentials = {
    method: 'password',
    user: { name: user, domain },
    password,
    project: undefined,
    domain,
  } as const;
  const logIn = async (): Promise<DomainLogin> => {
    const opened = await connector();
    const token = await opened.logIn(credentials);
    const cloud = opened.cloud(token, async () => credentials);
    return { id: token.project.id, authUrl: publicKeystone(token) ?? opened.authUrl, cloud };
  };
  const once = new Cache<DomainLogin>(1);
  return async (fence) => {
    const { id, authUrl, cloud } = await once.get('', logIn);
    return { id, authUrl, role, keystone: (fence ? cloud.behind(fence) : cloud).keystone };
  };
}

/**
 * Keystone's public URL, for guests. The service itself may use an address that only the operator's network
 * reaches.
 */
function publicKeystone({ catalog }: Token): string | undefined {
  const endpoints = catalog.find(({ type }) => type === 'identity')?.endpoints ?? [];
  const url = endpoints.find((endpoint) => endpoint.interface === 'public')?.url;
  return url?.replace(/(\/v3)?\/?$/, '/v3');
}

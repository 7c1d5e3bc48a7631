import { fail } from '../../../document/index.ts';
import { type StackDomain, unlessMissing } from '../../../openstack/index.ts';
import type { Context } from '../../kit/index.ts';

/** Each object whose guest logs in to Keystone has a user and a project in the stack domain, named after it. */

/** A guest's Keystone login, with the keys that its agent reads. */
export type GuestLogin = {
  readonly auth_url: string;
  readonly username: string;
  readonly user_id: string;
  readonly password: string;
  readonly project_id: string;
  readonly domain_id: string;
  readonly region_name: string | null;
};

const KINDS = ['user', 'project'] as const;

export async function ensureLogin(context: Context): Promise<GuestLogin> {
  const { cloud, guests } = context;
  const domain = await domainOf(context);
  const { accessKey: name, password } = guests.credentials;
  await guests.note({ hasLogin: true });

  const description = `For ${context.resourceName} of the stack ${guests.stack.id}`;
  const projectId = await ensure(domain, 'project', { name, description });
  const userId = await ensure(domain, 'user', { name, password, default_project_id: projectId });
  const [role] = await domain.keystone.list<{ id: string }>(['roles'], 'roles', {
    query: { name: domain.role },
  });
  if (!role) fail('not-found', `Keystone has no role "${domain.role}" to give to guests.`);
  await domain.keystone.put(['projects', projectId, 'users', userId, 'roles', role.id], undefined);
  await guests.note({ userId, projectId });
  return {
    auth_url: domain.authUrl,
    username: name,
    user_id: userId,
    password,
    project_id: projectId,
    domain_id: domain.id,
    region_name: cloud.identity.region ?? null,
  };
}

export async function deleteLogin(context: Context): Promise<void> {
  const { guests } = context;
  if (!guests.notes.hasLogin) return;
  const domain = await domainOf(context);
  for (const kind of KINDS) {
    const id = await find(domain, kind, guests.credentials.accessKey);
    if (id) await unlessMissing(domain.keystone.delete([`${kind}s`, id]));
  }
}

function domainOf({ guests }: Context): Promise<StackDomain> {
  const message = 'Its guest logs in to Keystone, and no stack domain is configured.';
  return (
    guests.service.domain?.() ??
    fail('no-stack-domain', message, { remedy: { action: 'configure-stack-domain' } })
  );
}

async function find(domain: StackDomain, kind: string, name: string): Promise<string | undefined> {
  const query = { name, domain_id: domain.id };
  return (await domain.keystone.list<{ id: string }>([`${kind}s`], `${kind}s`, { query }))[0]?.id;
}

async function ensure<Kind extends (typeof KINDS)[number]>(
  domain: StackDomain,
  kind: Kind,
  fields: { readonly name: string; readonly [field: string]: string },
): Promise<string> {
  const existing = await find(domain, kind, fields.name);
  if (existing) return existing;
  const body = { [kind]: { ...fields, domain_id: domain.id } };
  return (await domain.keystone.post<Record<Kind, { id: string }>>([`${kind}s`], body))[kind].id;
}

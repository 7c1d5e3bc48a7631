import { recordKeyFor } from '../../src/engine/index.ts';
import { Store } from '../../src/store/index.ts';
import { signatureOf } from './signing.ts';
import { hot } from './support.ts';

const CREDENTIALS = {
  machine: { id: 'heats-server-key', secretKey: 'heats-server-secret' },
  signed: { id: 'heats-url-key', secretKey: 'heats-url-secret' },
  handle: { id: 'heats-user', projectId: 'heats-project' },
};

const TEMPLATE = hot({
  resources: {
    machine: { type: 'OS::Heat::DeployedServer' },
    signed: { type: 'AWS::CloudFormation::WaitConditionHandle' },
    handle: { type: 'OS::Heat::WaitConditionHandle' },
    other: { type: 'OS::Heat::WaitConditionHandle' },
  },
});

/**
 * Adds the stack "adopted", whose guests hold one of each kind of Heat's credentials.
 * `daily/cut-over.lab.test.ts` gets such a stack from the real Heat.
 */
export async function adoptedStack({ member, server, storage, keystone }) {
  const path = await member.create('adopted', TEMPLATE);
  const id = path.split('/').at(-1);
  await server.service.worker.idle(id);
  const { project, record: stack, owner } = await server.service.stateReader.stack(id);
  const store = new Store(storage, project);
  const revisions = new Map([[stack.revision, await store.inputs(id, stack.revision)]]);
  const records = (await store.resources(id)).map((record) => {
    const heatCredential = CREDENTIALS[record.name];
    if (!heatCredential) return record;
    return { ...record, key: recordKeyFor(heatCredential.id), notes: { ...record.notes, heatCredential } };
  });
  await member.send('DELETE', `${path}/abandon`);
  const adoption = {
    stack,
    revisions,
    records,
    events: [],
    deployments: [],
    owner,
    holder: { user: 'admin', host: '' },
  };
  await store.adopt(adoption);

  const keysOf = (name) => ({ access: CREDENTIALS[name].id, secret: CREDENTIALS[name].secretKey });
  return {
    id,
    serverKeys: keysOf('machine'),
    urlKeys: keysOf('signed'),
    tokenOf: (account = {}) =>
      keystone.issue({
        user: 'heats-user',
        project: 'heats-project',
        roles: ['heat_stack_user'],
        ...account,
      }),
    /** Stores the same records again, for a stack of another project. */
    adoptElsewhere: () =>
      new Store(storage, `${project}-other`).adopt({ ...adoption, stack: { ...stack, id: 'another' } }),

    /** A URL as Heat signs it: over the path with its colons, which the URL then escapes. */
    signedUrl({ access, secret }, kind, resource, stackPath = path) {
      const { host, origin } = new URL(server.cfnUrl);
      const signedPath = `/v1/${kind}/arn:openstack:heat::ours:${stackPath.slice(1)}/resources/${resource}`;
      const params = {
        SignatureMethod: 'HmacSHA256',
        SignatureVersion: '2',
        AWSAccessKeyId: access,
        Timestamp: '2020-01-01T00:00:00Z',
      };
      const Signature = signatureOf(secret, kind === 'signal' ? 'POST' : 'PUT', host, signedPath, params);
      return `${origin}${signedPath.replaceAll(':', '%3A')}?${new URLSearchParams({ ...params, Signature })}`;
    },
  };
}

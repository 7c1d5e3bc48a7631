import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/openstack/index.ts';
import { colleagueOf } from '../support/colleague.ts';
import { expectOutcome, openCloud } from './support.ts';

const publicKey = (letter) => `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${letter.repeat(43)}`;
const RECENT = { microversion: '2.60' };
const CONFLICT = '409 conflictingRequest';

async function openWithServer() {
  const tools = await openCloud();
  const { servers, volumes, imageId } = tools;
  const volume = await volumes.make({ size: 1 });
  const { id } = await servers.make({ imageRef: await imageId('cirros'), networks: 'none' }, RECENT);
  await servers.reaches(id, 'ACTIVE');
  await volumes.reaches(volume.id, 'available');
  const attachments = ['servers', id, 'os-volume_attachments'];
  const attach = () => tools.cloud.compute.post(attachments, { volumeAttachment: { volumeId: volume.id } });
  const detach = (options) => tools.cloud.compute.delete([...attachments, volume.id], options);
  return { ...tools, id, volume: volume.id, attachments, attach, detach };
}

test('a key pair belongs to one user of the project', async () => {
  const tools = await openCloud();
  const { keyPairs, prefix: name, transport, clock } = tools;
  const { compute } = await connect(await colleagueOf(tools), { transport, clock });
  await keyPairs.make({ public_key: publicKey('B') });
  const route = ['os-keypairs', name];
  const ofOwner = { microversion: '2.10', query: { user_id: tools.cloud.identity.userId } };
  const server = { name, flavorRef: '1', imageRef: await tools.imageId('cirros'), networks: 'none' };

  expect(await compute.list(['os-keypairs'], 'keypairs')).toEqual([]);
  await expectOutcome(compute.get(route), '404 itemNotFound');
  await expectOutcome(compute.delete(route), '404 itemNotFound');
  await expectOutcome(compute.get(route, ofOwner), '403 forbidden');
  await expectOutcome(compute.delete(route, ofOwner), '403 forbidden');
  await expectOutcome(
    compute.post(['servers'], { server: { ...server, key_name: name } }, RECENT),
    '400 badRequest',
  );

  await compute.post(['os-keypairs'], { keypair: { name, public_key: publicKey('C') } });
  expect((await compute.get(route)).keypair.public_key).toBe(publicKey('C'));
  await compute.delete(route);
  expect((await keyPairs.get(name)).public_key).toBe(publicKey('B'));
});

test('a locked server refuses changes, apart from its name and tags', async () => {
  const { cloud, servers, id, attach } = await openWithServer();
  await servers.act(id, { lock: null });
  onTestFinished(() => servers.act(id, { unlock: null }));
  expect((await servers.get(id, RECENT)).locked).toBe(true);

  await expectOutcome(servers.delete(id), CONFLICT);
  await expectOutcome(servers.act(id, { resize: { flavorRef: '2' } }), CONFLICT);
  await expectOutcome(servers.act(id, { 'os-stop': null }), CONFLICT);
  await expectOutcome(cloud.compute.put(['servers', id, 'metadata'], { metadata: { a: 'b' } }), CONFLICT);
  await expectOutcome(attach(), CONFLICT);
  await expectOutcome(servers.update(id, { name: 'renamed' }), 'ok');
  await expectOutcome(cloud.compute.put(['servers', id, 'tags'], { tags: ['a'] }, RECENT), 'ok');
});

test('a shelved server keeps its volumes reserved, and gives them up from microversion 2.20', async () => {
  const { cloud, servers, volumes, id, volume, attachments, attach, detach } = await openWithServer();
  await attach();
  await volumes.reaches(volume, 'in-use');
  await servers.act(id, { shelve: null });
  await servers.reaches(id, 'SHELVED_OFFLOADED');
  expect((await volumes.reaches(volume, 'reserved')).attachments).toEqual([]);
  expect(await cloud.compute.list(attachments, 'volumeAttachments')).toMatchObject([{ volumeId: volume }]);

  await expectOutcome(servers.act(id, { resize: { flavorRef: '2' } }), CONFLICT);
  await expectOutcome(cloud.compute.put(['servers', id, 'metadata'], { metadata: { a: 'b' } }), CONFLICT);
  await expectOutcome(detach({}), CONFLICT);
  await detach({ microversion: '2.20' });
  await volumes.reaches(volume, 'available');
  await servers.act(id, { unshelve: null });
  await servers.reaches(id, 'ACTIVE');
});

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { startService } from './process.ts';
import { takeAction } from './signing.ts';
import { hot } from './support.ts';

const run = async (command, args, env = {}) =>
  (await promisify(execFile)(command, args, { env: { PATH: process.env.PATH, ...env } })).stdout;

test('the stock client deploys the example on the sandbox, with no cloud', async () => {
  const shell = new Shell();
  const { login } = await startService(shell, '--sandbox');
  const env = {
    HOME: shell.folder,
    OS_AUTH_URL: login.authUrl,
    OS_USERNAME: login.username,
    OS_PASSWORD: login.password,
    OS_PROJECT_NAME: login.project,
    OS_USER_DOMAIN_ID: 'default',
    OS_PROJECT_DOMAIN_ID: 'default',
  };
  const openstack = (...args) => run('openstack', args, env);
  const json = async (...args) => JSON.parse(await openstack(...args, '-f', 'json'));

  await openstack(
    'stack',
    'create',
    '--wait',
    '--poll',
    '1',
    '-t',
    join(checkout, 'examples/web/web.yaml'),
    'web',
  );
  expect((await json('stack', 'output', 'show', 'web', 'url')).output_value).toMatch(/^http:\/\/\d/);
  expect((await json('server', 'list')).map(({ Status }) => Status)).toEqual(['ACTIVE', 'ACTIVE']);
  await openstack('stack', 'delete', '--wait', '--yes', 'web');
  expect(await json('stack', 'list')).toEqual([]);
  expect(await json('server', 'list')).toEqual([]);
});

test('Keystone checks signatures of versions 2 and 4 for the CFN API', async () => {
  const { id, admin, cloud } = await labProject();
  const pairs = ['users', cloud.identity.userId, 'credentials', 'OS-EC2'];
  const { credential: keys } = await cloud.keystone.post(pairs, { tenant_id: id });
  onTestFinished(() => cloud.keystone.delete([...pairs, keys.access]));
  const shell = new Shell();
  const settings = {
    cloud: { auth_url: admin.identity.authUrl },
    service_user: { name: 'heat', password: 'secret', project: 'service' },
  };
  const { cfnUrl } = await startService(
    shell,
    '--cfn-port',
    '0',
    '-c',
    shell.write('service.yaml', JSON.stringify(settings)),
  );

  const TemplateBody = JSON.stringify(hot({ description: "é (it's) * ~ +" }));
  const created = await takeAction(cfnUrl, keys, {
    Action: 'CreateStack',
    StackName: 'signed',
    TemplateBody,
  });
  expect(created.text).toContain(`<StackId>arn:openstack:heat::${id}:stacks/signed/`);
  expect((await takeAction(cfnUrl, { ...keys, secret: 'wrong' }, { Action: 'ListStacks' })).status).toBe(403);

  const version4 = (secret, ...args) =>
    run('curl', [
      '-s',
      '--aws-sigv4',
      'aws:amz:RegionOne:cloudformation',
      '-u',
      `${keys.access}:${secret}`,
      ...args,
    ]);
  expect(await version4(keys.secret, `${cfnUrl}/v1/?Action=ListStacks`)).toContain('<StackName>signed<');
  expect(await version4(keys.secret, '-d', 'Action=ListStacks', `${cfnUrl}/v1/`)).toContain(
    '<StackName>signed<',
  );
  expect(await version4('wrong', `${cfnUrl}/v1/?Action=ListStacks`)).toContain('AccessDenied');
  // Version 4 of a POST, as Keystone checks it, covers the form and not the query.
  expect(
    await version4(keys.secret, '-d', 'StackName=signed', `${cfnUrl}/v1/?Action=DeleteStack`),
  ).not.toContain('DeleteStackResult');
});

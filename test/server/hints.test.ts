import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hot, serveSandbox } from './support.ts';

/** A command of Hearth's, one of its flags, or one of its environment variables, inside a sentence. */
const COMMAND_LINE = /"hearth [a-z]|(?<!openstack .*)\w (--[a-z]{2,}|HEARTH_[A-Z])|with -[a-zA-Z]\b/;

test('an error of the API words its fix for a client of the API', async () => {
  const { member } = await serveSandbox();
  const refusal = async (method, path, body) => (await member.send(method, path, body)).body.error.message;
  const create = (sections) => refusal('POST', '/stacks', { stack_name: 'bad', template: hot(sections) });

  const path = await member.create('web', hot({ resources: { net: { type: 'OS::Neutron::Net' } } }));
  await member.send('POST', `${path}/actions`, { suspend: null });
  await member.settled(path);

  const messages = [
    await refusal('PATCH', path, {}),
    await create({ resources: { it: { type: 'OS::Monasca::Notification' } } }),
    await create({ parameters: { size: { type: 'number' } } }),
  ];
  expect(messages).toEqual([
    expect.stringContaining('Resume the stack first.'),
    expect.stringContaining('cannot deploy'),
    expect.stringContaining("among the request's parameters"),
  ]);
  for (const message of messages) expect(message).not.toMatch(COMMAND_LINE);
});

test('the folders that every request passes through give a remedy, and name no command or flag', () => {
  const source = new URL('../../src/', import.meta.url);
  const shared = /^(engine|plan|tree|state|template|validate|resources(?!\/plugins))\/.*\.ts$/;
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) =>
    shared.test(file),
  );
  const offending = files.flatMap((file) =>
    readFileSync(new URL(file, source), 'utf8')
      .split('\n')
      .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && COMMAND_LINE.test(line))
      .map((line) => `${file}: ${line.trim()}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(offending).toEqual([]);
});

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { onLab } from '../support/world.ts';
import { hearth, readData } from './support.ts';

const STACK = 'inventory-demo';
const TOKEN = 'a-token-to-keep-secret';

describe('the inventory example', () => {
  it('goes from model to stack to updated model', async () => {
    const shell = new Shell(
      Object.fromEntries(Object.entries(process.env).filter(([name]) => onLab && name.startsWith('OS_'))),
    );
    cpSync(join(checkout, 'examples/inventory'), shell.folder, { recursive: true });
    const cloud = onLab ? [] : ['--sandbox'];
    const inputs = [STACK, '-t', 'stack.yaml', '--node', 'cfg01.demo.local', ...cloud];
    const overrides = join(shell.folder, 'classes/cluster/overrides.yml');
    if (onLab) onTestFinished(async () => void (await shell.run('down', STACK, '--yes')), 120_000);

    const up = await shell.ok(
      'up',
      ...inputs,
      '-P',
      `api_token=${TOKEN}`,
      '--write-outputs',
      'cluster.overrides',
      '--yes',
    );
    const outputs = await shell.json('outputs', STACK, ...cloud);
    expect(outputs.web02_address).toMatch(/^192\.168\.91\./);
    expect(readData(overrides).parameters._param).toEqual({
      web01_address: outputs.web01_address,
      web02_address: outputs.web02_address,
      api_token: `?{stack:${STACK}/parameters/api_token}`,
      database_password: `?{stack:${STACK}/outputs/database_password}`,
      monitor_url: `?{stack:${STACK}/outputs/monitor_url}`,
    });
    expect(readFileSync(overrides, 'utf8')).toMatch(/^# What the cloud chose/);
    expect(up.stdout + up.stderr).not.toContain(TOKEN);

    await hearth(shell.folder, 'inventory', 'generate');
    const web02 = (await hearth(shell.folder, 'reclass-ansible', '--host', 'web02.demo.local')).json();
    expect(web02.nginx.listen).toBe(`${outputs.web02_address}:80`);
    expect(await shell.json('inventory', 'secret', web02.site.database_password, ...cloud)).toBe(
      outputs.database_password,
    );

    // The token now comes from the model, by its reference.
    await shell.ok('up', ...inputs, '--yes');
    expect(await shell.json('outputs', STACK, ...cloud)).toEqual(outputs);
    expect(await shell.json('inventory', 'outputs', STACK, ...cloud)).toMatchObject({ changed: false });
  });
});

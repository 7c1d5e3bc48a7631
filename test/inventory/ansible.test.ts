import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkout, hearthBin } from '../support/cli.ts';
import { hearth, modelWith, writeFiles } from './support.ts';

const hasAnsible = spawnSync('sh', ['-c', 'command -v ansible-inventory']).status === 0;

describe.skipIf(!hasAnsible && !process.env.CI)(
  "Ansible's own ansible-inventory, through the example's script",
  () => {
    it.each([true, false])('lists hosts, groups and variables (list_hostvars: %s)', async (inOneCall) => {
      const root = modelWith();
      cpSync(join(checkout, 'examples/inventory'), root, { recursive: true });
      const values = {
        web01_address: '10.0.0.1',
        web02_address: '10.0.0.2',
        api_token: 't',
        monitor_url: 'u',
        database_password: 'p',
      };
      writeFiles(root, {
        'classes/cluster/overrides.yml': JSON.stringify({ parameters: { _param: values } }),
      });
      if (!inOneCall) rmSync(join(root, 'reclass-config.yml'));
      await hearth(root, 'inventory', 'generate');
      const bin = modelWith();
      writeFileSync(join(bin, 'hearth'), `#!/bin/sh\nexec "${process.execPath}" "${hearthBin}" "$@"\n`, {
        mode: 0o755,
      });

      const env = { PATH: `${bin}:${process.env.PATH}`, HOME: bin, LC_ALL: 'C.UTF-8' };
      const listed = JSON.parse(
        execFileSync('ansible-inventory', ['-i', join(root, 'hosts'), '--list'], {
          cwd: bin,
          env,
          encoding: 'utf8',
          stdio: 'pipe',
        }),
      );
      expect(listed.nginx_hosts.hosts).toEqual(['web01.demo.local', 'web02.demo.local']);
      expect(listed['cluster.demo'].hosts).toHaveLength(3);
      expect(listed._meta.hostvars['web02.demo.local']).toMatchObject({
        ansible_host: '10.0.0.2',
        nginx: { listen: '10.0.0.2:80' },
      });
    });
  },
);

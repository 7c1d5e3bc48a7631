// V8 compiles a function when it is first called. So the build runs the daily commands, and saves what they compiled.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const COMMANDS = [
  ['reclass', '-b', 'examples/inventory', '--inventory', '--output', 'json'],
  ['reclass', '-b', 'examples/inventory', '--nodeinfo', 'cfg01.demo.local'],
  ['validate', 'examples/web/web.yaml'],
  ['up', 'sample', '-t', 'tools/sample-stack.yaml', '--sandbox', '--yes'],
  ['list', '--sandbox'],
  ['plan', 'sample', '-t', 'tools/sample-stack.yaml', '--sandbox'],
  ['down', 'sample', '--sandbox', '--yes'],
];

/** Each run starts from what the earlier ones of its kind saved, and adds to it. Hearth also works with none. */
export function saveBytecode(outdir) {
  const home = mkdtempSync(join(tmpdir(), 'hearth-build-'));
  const hearth = ['--require', './tools/save-bytecode-on-exit.cjs', join(outdir, 'hearth.js')];
  const options = { env: { HOME: home }, stdio: ['ignore', 'ignore', 'pipe'] };
  for (const args of COMMANDS) {
    const { status, stderr } = spawnSync(process.execPath, [...hearth, ...args], options);
    if (status !== 0) console.warn(`"hearth ${args[0]}" failed, so it will start more slowly:\n${stderr}`);
  }
  rmSync(home, { recursive: true, force: true });
}

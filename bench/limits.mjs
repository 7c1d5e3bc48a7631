// Times how fast `hearth validate` refuses templates that are built to exhaust it.
// Usage: node bench/limits.mjs [path of hearth.js]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { BOMBS, filesOf } from './bombs.mjs';

const MAX_SECONDS = 2;
const MAX_MEGABYTES = 300;
const RUNS = 3;

const command = resolve(process.argv[2] ?? 'dist/hearth.js');
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

function measure(folder) {
  const started = performance.now();
  const args = ['--import', REPORT_USAGE, command, 'validate', 'main.yaml', '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  const seconds = (performance.now() - started) / 1000;
  const usage = JSON.parse(stderr.trim().split('\n').at(-1));
  return {
    error: JSON.parse(stdout).diagnostics.find(({ severity }) => severity === 'error')?.code,
    seconds,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: usage.maxRSS / 1024,
  };
}

function medianRun(files) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-limits-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const runs = Array.from({ length: RUNS }, () => measure(folder));
    return runs.sort((left, right) => left.seconds - right.seconds)[RUNS >> 1];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

console.log('| Template | Error | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|');
for (const bomb of [{ name: 'an empty template', template: '' }, ...BOMBS]) {
  const { error, seconds, cpuSeconds, megabytes } = medianRun(filesOf(bomb));
  const passes = error === bomb.code && seconds <= MAX_SECONDS && megabytes <= MAX_MEGABYTES;
  if (!passes) process.exitCode = 1;
  const cells = [bomb.name, error ?? 'none', seconds.toFixed(2), cpuSeconds.toFixed(2), megabytes.toFixed(0)];
  console.log(`| ${cells.join(' | ')} |${passes ? '' : ' MISSED'}`);
}

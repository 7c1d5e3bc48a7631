// npm's `prepare` script. It builds the command, in a checkout or in the clone that npm makes of a git URL.
//
// npm prepares a clone by running `npm install` in it, and wrongly passes `--global` on to that run. The clone then
// gets none of the build's tools, and the global package becomes a link to the clone, which npm is about to delete.
import { execFileSync } from 'node:child_process';
import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';

// npm sets this variable only while it prepares a clone. Our own runs of npm must not see it.
const { _PACOTE_NO_PREPARE_: clonedUrls, ...env } = process.env;

function npm(...args) {
  return execFileSync(process.execPath, [env.npm_execpath, ...args], { env, encoding: 'utf8' }).trim();
}

async function prepareGlobalClone() {
  const installed = join(npm('root', '--global'), env.npm_package_name);
  const isLinked = lstatSync(installed).isSymbolicLink();
  // npm may still be unpacking dependencies, and must not write them through the link.
  if (isLinked) rmSync(installed);
  npm('ci', '--global=false', '--include=dev', '--ignore-scripts');
  await import('./build.mjs');
  if (!isLinked) return;
  // The dependencies that npm had unpacked were lost to the link, so a whole copy takes its place.
  rmSync(installed, { recursive: true, force: true });
  npm('install', '--global', '--install-links', '--ignore-scripts', '.');
}

if (clonedUrls && env.npm_config_global === 'true') await prepareGlobalClone();
else await import('./build.mjs');

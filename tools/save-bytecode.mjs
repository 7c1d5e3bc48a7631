// Runs the short commands once, and saves what V8 compiled for them. src/cli/launch.ts starts from that.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import { Script } from 'node:vm';

const SHORT_COMMANDS = [
  ['validate', 'examples/web/web.yaml'],
  ['reclass', '-b', 'examples/inventory', '-n', 'cfg01.demo.local'],
];

// V8 takes bytecode only if it was saved under the flags that V8 has at the time, and a command may change them.
v8.setFlagsFromString = () => {};

const outdir = process.argv[2];
const filename = resolve(outdir, 'program.js');
const script = new Script(readFileSync(filename, 'utf8'), { filename });
const program = script.runInThisContext();
for (const args of SHORT_COMMANDS) {
  process.argv = [process.execPath, filename, ...args];
  setImmediate(program, createRequire(filename), pathToFileURL(filename).href);
  await once(process, 'beforeExit');
}
writeFileSync(resolve(outdir, 'program.bytecode'), script.createCachedData());

// Runs a short command once, and saves what V8 compiled for it. src/cli/launch.ts starts from that.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import { Script } from 'node:vm';

// V8 takes bytecode only if it was saved under the flags that V8 has at the time, and a command may change them.
v8.setFlagsFromString = () => {};

const [path, ...args] = process.argv.slice(2);
const filename = resolve(path);
const script = new Script(readFileSync(filename, 'utf8'), { filename });
const program = script.runInThisContext();
process.argv = [process.execPath, filename, ...args];
setImmediate(program, createRequire(filename), pathToFileURL(filename).href);
await once(process, 'beforeExit');
writeFileSync(filename.replace(/js$/, 'bytecode'), script.createCachedData());

#!/usr/bin/env node
// Starts the bundled program from the bytecode that the build saved, which halves the time of a short command.
// Any other version of V8 turns that down, and compiles the source.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const [command = '', ...args] = process.argv.slice(2);
// The commands that scripts and editors call most have smaller programs of their own. Looking up needs a cloud.
const isShort = command === 'reclass' || (command === 'validate' && !args.includes('--look-up'));
const name = isShort ? command : 'program';

const filename = join(__dirname, `${name}.js`);
const cachedData = readFileSync(join(__dirname, `${name}.bytecode`));
const program = new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext();
program(require, pathToFileURL(filename).href);

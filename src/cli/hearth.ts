#!/usr/bin/env node
// The `hearth` command. It runs the bundle beside it, from saved bytecode if that fits.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const BUNDLE = join(__dirname, 'program.js');
/** Loading bytecode takes time too, so the commands that open no state have less of it. */
const KIND = ['validate', 'reclass'].find((name) => process.argv[2]?.startsWith(name)) ?? 'stacks';
/** Holds a checksum of the bundle and the bytecode together, and then the bytecode. */
const BYTECODE = join(__dirname, `${KIND}.bytecode`);
const CHECKSUM_BYTES = 4;

const source = readFileSync(BUNDLE);

function checksumWith(bytecode: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytecode, crc32(source)));
  return checksum;
}

/** V8 refuses bytecode of another version of itself, but notices neither damage nor an edit of the source. */
function savedBytecode(): Buffer | undefined {
  try {
    const saved = readFileSync(BYTECODE);
    const bytecode = saved.subarray(CHECKSUM_BYTES);
    return checksumWith(bytecode).equals(saved.subarray(0, CHECKSUM_BYTES)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function run(): Script {
  const wrapped = `(function (require, __filename) {${source}\n})`;
  const script = new Script(wrapped, { filename: BUNDLE, cachedData: savedBytecode() });
  script.runInThisContext()(require, BUNDLE);
  return script;
}

// Node applies a source map only to what its own loader has read.
const script = process.sourceMapsEnabled ? void require(BUNDLE) : run();

/** Saves the bytecode of every function that has run so far. Only the build calls this. */
export function saveBytecode(): void {
  const bytecode = script?.createCachedData();
  if (bytecode) writeFileSync(BYTECODE, Buffer.concat([checksumWith(bytecode), bytecode]));
}

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runChaos } from './chaos.ts';

const { values } = parseArgs({
  options: { stacks: { type: 'string', default: '200' }, rounds: { type: 'string', default: '3' } },
});
const hearth = resolve(process.env.HEARTH_BIN ?? 'dist/hearth.js');
console.log(
  await runChaos({ hearth, stacks: Number(values.stacks), rounds: Number(values.rounds), say: console.log }),
);

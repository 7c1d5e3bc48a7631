// SEEDS=0-999 tries more.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { realModel } from '../inventory/support.ts';
import { chance } from '../simulation/seeded-random.ts';
import { seeds } from '../simulation/seeds.ts';
import { checkout, hearthBin } from '../support/cli.ts';
import { corpusPath } from '../support/corpus.ts';
import { testWithCorpus } from '../support/corpus-tests.ts';

const PLACES_PER_FILE = 3;
const REQUESTS = ['completion', 'hover', 'definition'];

function filesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => /\.(ya?ml|template|env)$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

function positionAtEnd(text: string) {
  const lines = text.split(/\r\n?|\n/);
  return { line: lines.length - 1, character: lines.at(-1)?.length };
}

/** Cuts files short, and asks about their end and other places. Gives how many of each request had an answer. */
async function askAboutTruncated(files: readonly string[]) {
  const server = spawn(process.execPath, [hearthBin, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const client = createProtocolConnection(server.stdout, server.stdin);
  const faults: string[] = [];
  client.onNotification('window/logMessage', ({ message }) => void faults.push(message));
  client.onClose(() => client.dispose());
  client.listen();
  await client.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });

  const answered = Object.fromEntries(REQUESTS.map((name) => [name, 0]));
  let previous: string | undefined;
  for (const seed of seeds(20)) {
    const below = (limit: number, key: string | number) => Math.floor(chance(seed, key) * limit);
    const file = files[below(files.length, 'file')];
    const whole = readFileSync(file, 'utf8');
    const text = whole.slice(0, below(whole.length, 'cut'));
    const uri = pathToFileURL(file).href;
    await client.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version: 1, text },
    });
    if (previous && previous !== uri)
      await client.sendNotification('textDocument/didClose', { textDocument: { uri: previous } });
    previous = uri;
    const offsets = Array.from({ length: PLACES_PER_FILE - 1 }, (_, index) => below(text.length, index));
    for (const offset of [text.length, ...offsets]) {
      const params = { textDocument: { uri }, position: positionAtEnd(text.slice(0, offset)) };
      for (const name of REQUESTS) {
        const answer = await client
          .sendRequest(`textDocument/${name}`, params)
          .catch((error) => void faults.push(`Seed ${seed}, ${file} at ${offset}: ${error.message}`));
        if ([answer ?? []].flat().length > 0) answered[name]++;
      }
    }
  }
  expect(faults).toEqual([]);
  return answered;
}

async function survives(folder: string) {
  const answered = await askAboutTruncated(filesIn(folder));
  for (const name of REQUESTS) expect(answered[name], name).toBeGreaterThan(0);
}

test('the server answers anywhere in truncated examples', () => survives(join(checkout, 'examples')));

testWithCorpus('the server answers anywhere in truncated public templates', () =>
  survives(corpusPath('heat/templates')),
);

testWithCorpus('the server answers anywhere in a truncated Mirantis model', () => survives(realModel()));

// The time from a keystroke to its findings in `hearth lsp`, on the largest public stack and on a real model.
import { ok } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { checkout, corpus, HEARTH, median, percentile, reading } from './measure.mjs';

/** A fast typist, who rests after each burst for long enough that the whole check starts. */
const KEY_GAP_MS = 120;
const RESTS_MS = [450, 700, 1500];
const BURST = 'abcdef';

const TRIPLEO = `stacks:
  overcloud:
    template: overcloud.yaml
    environments: [overcloud-resource-registry-puppet.yaml, made-up-defaults.env.yaml]
`;

/** Typing after a match of `at` spoils a name, which gives a finding with the code. */
const IN_TEMPLATE = { at: /\{get_param: \w+/g, code: 'unknown-parameter' };
const IN_CLASS = { at: /\$\{_param:\w+/g, code: 'unresolved-reference' };

export async function* measure({ runs, scratch }) {
  yield* typeInto('the web example', join(checkout, 'examples/web/web.yaml'), IN_TEMPLATE, runs);

  const tripleo = corpus('heat/templates/tripleo-mitaka');
  if (tripleo) {
    const folder = join(scratch, 'tripleo');
    cpSync(tripleo, folder, { recursive: true });
    writeFileSync(join(folder, 'hearth.yaml'), TRIPLEO);
    for (const file of ['overcloud.yaml', 'puppet/controller.yaml'])
      yield* typeInto(`TripleO's \`${file}\``, join(folder, file), IN_TEMPLATE, runs);
  }

  const archive = corpus('reclass/model/mcp.tar.gz');
  if (archive) {
    const folder = join(scratch, 'model');
    mkdirSync(folder);
    execFileSync('tar', ['xzf', archive, '-C', folder]);
    for (const file of [
      'cluster/sl-os-ovs/openstack/control.yml',
      'system/linux/system/repo/mcp/openstack.yml',
    ])
      yield* typeInto(`Mirantis's \`${file}\``, join(folder, 'classes', file), IN_CLASS, runs);
  }
}

/** Each run types a burst after each kind of rest, and takes it back. Every keystroke counts, the first included. */
async function* typeInto(title, path, { at, code }, runs) {
  const editor = await openInEditor(path);
  const { text } = editor;
  const place = [...text.matchAll(at)].at(-1);
  const offset = place.index + place[0].length;
  const line = text.slice(0, offset).split('\n').length - 1;
  const lengths = [...BURST].map((_, index) => index + 1);
  const times = [];
  const busyTimes = [];
  for (const rest of Array(runs).fill(RESTS_MS).flat()) {
    await setTimeout(rest);
    for (const length of [...lengths, ...lengths.map((each) => BURST.length - each)]) {
      const [started, busyBefore] = [performance.now(), editor.busyMs()];
      const found = await editor.change(text.slice(0, offset) + BURST.slice(0, length) + text.slice(offset));
      const elapsed = performance.now() - started;
      times.push(elapsed);
      busyTimes.push(editor.busyMs() - busyBefore);
      const isFound = found.some((each) => each.code === code && each.range.start.line === line);
      ok(isFound === length > 0, `${path} has the wrong findings after ${length} letters.`);
      await setTimeout(Math.max(0, KEY_GAP_MS - elapsed));
    }
  }
  editor.close();
  yield reading(`Findings after a keystroke in ${title}, median of ${times.length}`, median(times), 'ms');
  yield reading('The same, 95th percentile', percentile(times, 95), 'ms');
  yield reading("The same, in CPU time of the server's main thread", percentile(busyTimes, 95), 'ms');
}

async function openInEditor(path) {
  const [program, ...args] = HEARTH;
  const server = spawn(program, [...args, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const client = createProtocolConnection(server.stdout, server.stdin);
  const [uri, text] = [pathToFileURL(path).href, readFileSync(path, 'utf8')];
  let version = 0;
  let deliver;
  client.onNotification('textDocument/publishDiagnostics', (params) => {
    if (params.uri === uri && params.version === version) deliver(params.diagnostics);
  });
  const findingsAfter = (method, params) =>
    new Promise((resolve) => {
      deliver = resolve;
      client.sendNotification(`textDocument/${method}`, params);
    });
  client.listen();
  await client.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
  await findingsAfter('didOpen', { textDocument: { uri, languageId: 'yaml', version, text } });
  return {
    text,
    change: (changed) =>
      findingsAfter('didChange', {
        textDocument: { uri, version: ++version },
        contentChanges: [{ text: changed }],
      }),
    // Unlike the time that passes, this says something on a busy machine too.
    busyMs: () => Number.parseInt(readFileSync(`/proc/${server.pid}/schedstat`, 'utf8'), 10) / 1e6,
    close: () => server.kill(),
  };
}

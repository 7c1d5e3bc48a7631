// `hearth validate` beside an empty Node.js process, and beside Heat's own validation in one Python process.
import { ok, strictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEARTH, repeat, shared, timeProcess, timesAsMuch, timesBetter } from './measure.mjs';

const CORPUS = shared('conformance/heat/templates');
const TYPICAL = join(CORPUS, 'heat-templates/hot/servers_in_new_neutron_net.yaml');
const SHORT_RUNS = 10;

const ASK_ORACLE = `
import json, sys
sys.path.insert(0, sys.argv[1])
import oracle
heat = oracle.start_heat()
print(json.dumps([oracle.verdict(heat, *template)['verdict'] for template in json.loads(sys.argv[2])]))`;

function typical(scratch) {
  const ours = timeProcess([...HEARTH, 'validate', TYPICAL], scratch);
  return [ours.seconds, timeProcess([process.execPath, '-e', '0'], scratch).seconds];
}

/** Each template once, with no environment. */
function wholeCorpus(scratch) {
  const lines = readFileSync(join(CORPUS, 'verdicts.jsonl'), 'utf8').trim().split('\n');
  const rows = lines.map((line) => JSON.parse(line)).filter(({ environments }) => environments.length === 0);
  const templates = rows.map(({ root, template }) => [join(CORPUS, root), template]);

  const paths = templates.map((parts) => join(...parts));
  const ours = timeProcess([...HEARTH, 'validate', '--json', ...paths], scratch, { statuses: [1] });
  ok(JSON.parse(ours.text).diagnostics.length > 0);
  const oracle = [
    '/usr/bin/python3',
    '-Bc',
    ASK_ORACLE,
    shared('conformance/heat'),
    JSON.stringify(templates),
  ];
  const theirs = timeProcess(oracle, scratch);
  strictEqual(JSON.parse(theirs.text).length, paths.length);
  return [ours.seconds, theirs.seconds];
}

export async function* measure({ runs, scratch }) {
  const starts = await repeat(runs * SHORT_RUNS, () => typical(scratch));
  yield timesAsMuch('`validate`, a typical template, beside `node -e 0`', starts, 3);
  yield timesBetter(
    '`validate`, the corpus, beside Heat',
    await repeat(runs, () => wholeCorpus(scratch)),
    10,
  );
}

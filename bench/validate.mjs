// `hearth validate` beside an empty Node.js process, and beside Heat's own validation in one Python process.
import { ok, strictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, corpus, HEARTH, repeat, timeProcess, timesAsMuch, timesBetter } from './measure.mjs';

const SHORT_RUNS = 10;

const ASK_ORACLE = `
import json, sys
sys.path.insert(0, sys.argv[1])
import heat_oracle
heat = heat_oracle.start_heat()
print(json.dumps([heat_oracle.verdict(heat, *template)['verdict'] for template in json.loads(sys.argv[2])]))`;

function readRows(path) {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** The test cases of template functions, sound and faulty, as `[folder, file]` pairs. */
function caseTemplates(scratch) {
  const rows = readRows(join(checkout, 'test/template/cases/functions.jsonl')).filter(({ files }) => !files);
  return rows.map(({ template }, index) => {
    writeFileSync(join(scratch, `${index}.yaml`), template);
    return [scratch, `${index}.yaml`];
  });
}

/** Each public template that needs no environment, as `[folder, file]` pairs. */
function publicTemplates(folder) {
  const rows = readRows(join(folder, 'verdicts.jsonl')).filter(
    ({ environments }) => environments.length === 0,
  );
  return rows.map(({ root, template }) => [join(folder, root), template]);
}

function besideNode(template, scratch) {
  const ours = timeProcess([...HEARTH, 'validate', template], scratch);
  return [ours.seconds, timeProcess([process.execPath, '-e', '0'], scratch).seconds];
}

function besideHeat(templates, scratch) {
  const paths = templates.map((parts) => join(...parts));
  const ours = timeProcess([...HEARTH, 'validate', '--json', ...paths], scratch, { statuses: [1] });
  ok(JSON.parse(ours.text).diagnostics.length > 0);
  const oracles = join(checkout, 'tools/oracles');
  const theirs = timeProcess(
    ['/usr/bin/python3', '-Bc', ASK_ORACLE, oracles, JSON.stringify(templates)],
    scratch,
  );
  strictEqual(JSON.parse(theirs.text).length, paths.length);
  return [ours.seconds, theirs.seconds];
}

async function* compare(kind, typical, templates, { runs, scratch }) {
  const starts = await repeat(runs * SHORT_RUNS, () => besideNode(typical, scratch));
  yield timesAsMuch(`\`validate\`, one ${kind} template, beside \`node -e 0\``, starts);
  const batches = await repeat(runs, () => besideHeat(templates, scratch));
  yield timesBetter(`\`validate\`, ${templates.length} ${kind} templates, beside Heat`, batches);
}

export async function* measure(options) {
  yield* compare('sample', join(checkout, 'examples/web/web.yaml'), caseTemplates(options.scratch), options);

  const folder = corpus('heat/templates');
  if (!folder) return;
  const typical = join(folder, 'heat-templates/hot/servers_in_new_neutron_net.yaml');
  yield* compare('public', typical, publicTemplates(folder), options);
}

import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { displayName, fail, listed } from '../../document/index.ts';
import { editorSettings } from '../../editors/index.ts';
import { PROJECT_FILE, projectFor, type Survey, starterProject, surveyFolder } from '../../project/index.ts';
import { columns, count, oneLine, printJson, stdout } from '../output/terminal.ts';
import { makeFolder, replaceFile } from './sources.ts';

const STARTED = `Wrote a project with the targets staging and production:

  web.yaml       a server with a public address
  web.test.yaml  its tests
  hearth.yaml    the stacks, and where they are deployed
`;

export async function init(given: string, flags: { readonly json?: boolean }): Promise<void> {
  const folder = resolve(given);
  refuseExisting(folder, [PROJECT_FILE]);
  makeFolder(folder);
  const survey = await surveyFolder(folder);
  const isNew = survey.stacks.length === 0;
  const project = isNew ? starterProject() : { [PROJECT_FILE]: projectFor(survey) };
  refuseExisting(folder, Object.keys(project));
  const settings = Object.entries(isNew ? editorSettings(['web.yaml']) : {}).filter(
    ([name]) => !existsSync(join(folder, name)),
  );
  const files = [...settings, ...Object.entries(project)];
  for (const [name, text] of files) {
    makeFolder(dirname(join(folder, name)));
    replaceFile(join(folder, name), text);
  }

  if (flags.json)
    return printJson({ files: files.map(([name]) => name), unplacedEnvironments: survey.unplaced });
  if (isNew) stdout.line(STARTED);
  else printSurvey(survey);
  if (settings.length > 0)
    stdout.line(
      `Editor settings: ${[...new Set(settings.map(([name]) => name.split('/')[0]))].join(', ')}\n`,
    );
  const next = isNew ? ['hearth test', 'hearth up --sandbox'] : ['hearth validate', 'hearth plan'];
  stdout.line(folder === process.cwd() ? 'Next:' : oneLine(`Next, in ${given}:`));
  for (const command of next) stdout.line(`  ${command}`);
}

function refuseExisting(folder: string, names: readonly string[]): void {
  for (const path of names.map((name) => join(folder, name)).filter(existsSync)) {
    fail('unwritable-file', `Cannot write ${displayName(path)}: it exists already.`, {
      hint: 'Name another folder, as in "hearth init shop".',
    });
  }
}

function printSurvey({ stacks, unplaced }: Survey): void {
  stdout.line(`Wrote hearth.yaml, with ${count(stacks.length, 'stack')} in staging and production:\n`);
  const rows = stacks.map(({ key, template, environments }) => [
    key,
    template,
    environments.map(({ path, target }) => (target ? `${path} (${target})` : path)).join(', '),
  ]);
  for (const line of columns(rows)) stdout.line(`  ${line}`);
  if (stacks.length > 1)
    stdout.line('\n"hearth up" deploys them all, so delete any that you do not want from hearth.yaml.');
  if (unplaced.length > 0) {
    stdout.line(`\nNo stack uses ${oneLine(listed(unplaced, 10))}.`);
    stdout.line('Add each to the "environments" of the stacks that need it.');
  }
  stdout.line(`\nIn the cloud, a stack's name begins with its target's, as in staging-${stacks[0]?.key}.`);
  stdout.line('For a stack that exists already, give its "name" in hearth.yaml.\n');
}

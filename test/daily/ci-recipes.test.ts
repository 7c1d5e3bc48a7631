import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDocument, readSource, toPlain, toValue } from '../../src/document/index.ts';
import { checkout, hearthBin, Shell } from '../support/cli.ts';

const recipePath = (name) => join(checkout, 'examples/ci', name);
const recipe = (name) => toPlain(toValue(parseDocument(readSource(recipePath(name)))));

/** Stand-ins for the programs that would reach a CI service. They keep what they are sent under `$SERVICE`. */
const PROGRAMS = {
  npm: '',
  hearth: `[ "$1" = validate ] || set -- "$@" --sandbox; exec "${process.execPath}" "${hearthBin}" "$@"`,
  gh: `case "$1 $2" in
    "pr comment") cp "$5" "$SERVICE/comment" ;;
    api*) [ ! -d "$SERVICE/\${2##*name=}" ] || echo 7 ;;
    "run download") cp "$SERVICE/$5"/* "$7" ;;
    *) exit 2 ;;
  esac`,
  curl: `kept="$SERVICE/$(printf %s "\${@: -1}" | tr / _)"
  case "\${@: -3:1}" in
    --upload-file) cp "\${@: -2:1}" "$kept" ;;
    --output) cp "$kept" "\${@: -2:1}" ;;
    --data-urlencode) cat > "$SERVICE/comment" ;;
    *) exit 2 ;;
  esac`,
};

/** The example project on a branch, in a repository whose main branch is still empty. */
function repository() {
  const shell = new Shell();
  const [folder, service] = ['repository', 'service'].map((name) => join(shell.folder, name));
  mkdirSync(service);
  for (const [name, script] of Object.entries(PROGRAMS))
    chmodSync(join(shell.folder, shell.write(`bin/${name}`, `#!/bin/bash\n${script}\n`)), 0o755);
  cpSync(join(checkout, 'examples/project'), folder, { recursive: true });
  const git = (line) =>
    execFileSync(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...line.split(' ')],
      {
        cwd: folder,
        encoding: 'utf8',
        stdio: 'pipe',
      },
    ).trim();
  for (const line of ['init -b main', 'commit --allow-empty -m Begin', 'remote add origin .', 'fetch origin'])
    git(line);
  for (const line of ['switch -c change', 'add .', 'commit -m Change']) git(line);

  const key = randomBytes(32).toString('base64');
  const base = {
    PATH: `${join(shell.folder, 'bin')}:${process.env.PATH}`,
    ...{ HOME: shell.folder, HEARTH_HOME: shell.home, SERVICE: service },
  };
  const run = (script, env) => {
    const options = { cwd: folder, env: { ...base, ...env }, encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', script], options);
    expect(status, `${script}\n${stderr}`).toBe(0);
    return stdout;
  };
  return { shell, service, git, key, run };
}

function github({ shell, service, key, run }) {
  const workflow = recipe('github.yml');
  const temp = join(shell.folder, 'temp');
  return (job, event) => {
    rmSync(temp, { recursive: true, force: true });
    const exported = join(shell.folder, shell.write('temp/env', ''));
    const variables = () =>
      Object.fromEntries(
        readFileSync(exported, 'utf8')
          .split('\n')
          .filter(Boolean)
          .map((line) => line.split('=')),
      );
    const expand = (text) =>
      text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => {
        const known = { 'secrets.HEARTH_KEY': key, 'runner.temp': temp, 'env.TREE': variables().TREE };
        return known[name] ?? '';
      });
    for (const step of workflow.jobs[job].steps.filter((one) => one.if?.includes(event) ?? true)) {
      const given = Object.entries({ ...workflow.env, ...step.env }).map(([name, text]) => [
        name,
        expand(text),
      ]);
      const runner = { RUNNER_TEMP: temp, GITHUB_ENV: exported, GITHUB_BASE_REF: 'main' };
      if (step.run) run(step.run, { ...runner, ...Object.fromEntries(given), ...variables() });
      if (step.uses?.startsWith('actions/upload-artifact'))
        cpSync(expand(step.with.path), join(service, expand(step.with.name), 'hearth.plan'));
    }
  };
}

function gitlab({ shell, key, run }) {
  const pipeline = recipe('gitlab.yml');
  const keyFile = join(shell.folder, shell.write('state.key', key));
  const env = {
    ...pipeline.variables,
    HEARTH_KEY_FILE: keyFile,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
  };
  return (job, event) => {
    const { script } = pipeline[event === 'workflow_dispatch' ? 'apply-afresh' : job];
    run([...pipeline.default.before_script, ...script].join('\n'), env);
  };
}

test.each([
  ['GitHub', github],
  ['GitLab', gitlab],
])('the %s recipe shows a plan, and applies that plan once it is merged', (_, start) => {
  const setting = repository();
  const { shell, service, git, key, run } = setting;
  const runJob = start(setting);

  runJob('validate', 'pull_request');
  runJob('plan', 'pull_request');
  expect(readFileSync(join(service, 'comment'), 'utf8')).toMatch(/production-network.*production-app/s);

  const reviewed = git('rev-parse HEAD');
  for (const line of ['clean -f', 'switch main', 'merge --squash change', 'commit -m Merge']) git(line);
  runJob('apply', 'push');
  runJob('drift', 'schedule');
  runJob('apply', 'workflow_dispatch');
  const env = { HEARTH_KEY_FILE: join(shell.folder, shell.write('state.key', key)) };
  expect(JSON.parse(run('hearth history production-app --json', env))).toMatchObject([
    { status: 'CREATE_COMPLETE', commit: reviewed, uncommitted: false },
    { status: 'UPDATE_COMPLETE', commit: git('rev-parse HEAD') },
  ]);
});

const hasActionlint = spawnSync('actionlint', ['-version']).status === 0;

test.skipIf(!hasActionlint && !process.env.CI)('actionlint accepts the workflows', () => {
  const workflows = [recipePath('github.yml'), join(checkout, '.github/workflows/ci.yml')];
  const { status, stdout } = spawnSync('actionlint', workflows, { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

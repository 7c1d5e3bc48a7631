import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { hasShared, sharedPath } from '../../support/shared.ts';
import { SandboxStack } from './hearth.ts';
import { judgeRepeat } from './repeats.ts';
import type { Trial } from './trial.ts';

const FOLDER = sharedPath('conformance/heat/templates');

/** The public templates, with the values that Heat accepted for them. */
export const CORPUS = hasShared
  ? readFileSync(`${FOLDER}/verdicts.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];

const SANDBOX = {
  admin: true,
  acceptUnknown: ['images', 'flavors', 'networks'],
  keyPairs: ['key'],
} as const;

/** What the sandbox has, for the parameters whose names suggest it. The first match wins. */
const VALUES: [name: RegExp, value: string][] = [
  [/^(ssh_?)?key_?(pair)?_?(name)?$/i, 'key'],
  [/(pub(lic)?_?key|ssh_key)$/i, `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`],
  [/(public|external|floating(_ip)?|ext)_?(net|network|pool)(_?(id|name|uuid))?$/i, 'public'],
  [/subnet(_?(id|uuid))?$/i, 'heat-subnet'],
  [/net(work)?(_?(id|uuid))?$/i, 'heat-net'],
  [/(^|_)(az|availability_?zone)$/i, 'nova'],
  [/sec(urity)?_?group(_?(id|name))?$/i, 'default'],
];

/** `repeats` on a public template, whose row is the seed. Many need services that the sandbox lacks. */
export function corpus(trial: Trial) {
  const { root, template, environments, create } = CORPUS[trial.seed];
  const pathOf = (name: string) => `${FOLDER}/${root}/${name}`;
  const parameters = { ...create?.parameters, ...valuesFor(pathOf(template)) };
  trial.log.push(`${root}/${template} ${JSON.stringify(parameters)}`);

  return SandboxStack.during(SANDBOX, async (stack) => {
    const up = () => stack.upFromFiles(pathOf(template), environments.map(pathOf), parameters);
    const outcome = await up();
    trial.logOutcome(outcome);
    if (outcome.errors[0]) return trial.meet(`did not come up: ${outcome.errors[0].code}`);
    await judgeRepeat(trial, stack, 'create', up);
  });
}

function valuesFor(path: string) {
  const template = parse(readFileSync(path, 'utf8'), { uniqueKeys: false, logLevel: 'silent' });
  const values = Object.entries(template?.parameters ?? template?.Parameters ?? {}).flatMap(
    ([name, body]) => {
      const value = VALUES.find(([pattern]) => pattern.test(name))?.[1];
      return value && /^string$/i.test(body?.type ?? body?.Type) ? [[name, value]] : [];
    },
  );
  return Object.fromEntries(values);
}

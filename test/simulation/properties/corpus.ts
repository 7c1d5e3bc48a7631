import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { corpusPath, hasCorpus } from '../../support/corpus.ts';
import type { World } from '../../support/world.ts';
import { SandboxStack } from './hearth.ts';
import { judgeRepeat } from './repeats.ts';
import type { Trial } from './trial.ts';

const FOLDER = corpusPath('heat/templates');

/** The public templates, with the values that Heat accepted for them. */
export const CORPUS = hasCorpus
  ? readFileSync(`${FOLDER}/verdicts.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];

/** The sandbox's settings that can supply what a template expects the cloud to have. */
const SUPPLIED = { image: 'images', 'key pair': 'keyPairs', 'volume type': 'volumeTypes' };

/** The recorded values are mostly `value123`, which an error masks if a password has it too. */
const PLACEHOLDERS = { images: [], keyPairs: ['value123'], volumeTypes: ['value123'], admin: false };

/** What the sandbox has, for the parameters whose names suggest it. The first match wins. */
const VALUES: [name: RegExp, value: string][] = [
  [/^(ssh_?)?key_?(pair)?_?(name)?$/i, 'value123'],
  [/(pub(lic)?_?key|ssh_key)$/i, `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`],
  [/(public|external|floating(_ip)?|ext)_?(net|network|pool)(_?(id|name|uuid))?$/i, 'public'],
  [/subnet(_?(id|uuid))?$/i, 'heat-subnet'],
  [/net(work)?(_?(id|uuid))?$/i, 'heat-net'],
  [/(^|_)(az|availability_?zone)$/i, 'nova'],
  [/sec(urity)?_?group(_?(id|name))?$/i, 'default'],
];

/** `repeats` on a public template, whose row is the seed. Many need services that the sandbox lacks. */
export async function corpus(trial: Trial, supplied = PLACEHOLDERS) {
  const { root, template, environments, create } = CORPUS[trial.seed];
  const pathOf = (name: string) => `${FOLDER}/${root}/${name}`;
  const parameters = { ...create?.parameters, ...valuesFor(pathOf(template)) };
  trial.log.push(`${root}/${template} ${JSON.stringify(parameters)}`);

  const volumeTypes = supplied.volumeTypes.map((name) => ({ name }));
  const settings = {
    ...supplied,
    volumeTypes,
    acceptUnknown: ['images', 'flavors', 'networks'],
  };
  await SandboxStack.during(settings, async (stack) => {
    await leaveOneNetwork(stack.world);
    stack.answerEveryGuest();
    const up = () => stack.upFromFiles(pathOf(template), environments.map(pathOf), parameters);
    const outcome = await up();
    trial.logOutcome(outcome);
    if (outcome.errors.length === 0) return judgeRepeat(trial, stack, 'create', up);

    for (const { code, message } of outcome.errors) {
      const isForbidden = code === 'admin-only' || message.includes('HTTP 403');
      if (isForbidden && !supplied.admin) return corpus(trial, { ...supplied, admin: true });
      const [, noun, name] = /There is no ([a-z ]+) "(.+)"/.exec(message) ?? [];
      const key = SUPPLIED[noun];
      if (key && !supplied[key].includes(name))
        return corpus(trial, { ...supplied, [key]: [...supplied[key], name] });
    }
    trial.meet(`did not come up: ${outcome.errors[0].code}`);
  });
}

/** Many templates give a server no network, which Nova accepts only in a project that has just one. */
async function leaveOneNetwork({ cloud: { network } }: World) {
  const named = (kind: string, name: string) => network.list([kind], kind, { query: { name } });
  const [[router], [spare]] = [await named('routers', 'router1'), await named('networks', 'private')];
  for (const subnet_id of spare.subnets)
    await network.put(['routers', router.id, 'remove_router_interface'], { subnet_id });
  await network.delete(['networks', spare.id]);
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

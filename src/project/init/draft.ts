import { fromPlain, toYaml } from '../../document/index.ts';
import { PROJECT_FILE } from '../kinds.ts';
import { STARTER_FILES, STARTER_PRODUCTION } from './starter.ts';
import type { FoundStack, Survey, TargetName } from './survey.ts';

/** The settings of each stack, by its key. */
type StackSettings = Readonly<Record<string, object>>;

/** The files of a project that starts from nothing, by name. */
export function starterProject(): Record<string, string> {
  const text = projectText({ web: { template: 'web.yaml' } }, {}, STARTER_PRODUCTION);
  return { ...STARTER_FILES, [PROJECT_FILE]: text };
}

/** The `hearth.yaml` for templates that exist. */
export function projectFor({ stacks }: Survey): string {
  const shared = stacks.map((stack) => [stack.key, { template: stack.template, ...environmentsOf(stack) }]);
  const settingsIn = (target: TargetName): StackSettings =>
    Object.fromEntries(
      stacks.flatMap((stack) => {
        const settings = environmentsOf(stack, target);
        return settings ? [[stack.key, settings]] : [];
      }),
    );
  return projectText(Object.fromEntries(shared), settingsIn('staging'), settingsIn('production'));
}

function environmentsOf(stack: FoundStack, wanted?: TargetName): { environments: string[] } | undefined {
  const environments = stack.environments.filter(({ target }) => target === wanted).map(({ path }) => path);
  return environments.length > 0 ? { environments } : undefined;
}

function projectText(shared: StackSettings, staging: StackSettings, production: StackSettings): string {
  return `${stacksText(shared, '')}
# Choose one with --target. Without a "cloud", a target uses OS_CLOUD or the OS_* variables.
targets:
${targetText('staging', staging)}${targetText('production', production)}
default_target: staging
`;
}

function targetText(name: TargetName, stacks: StackSettings): string {
  return `  ${name}:
    # cloud: ${name}  # its name in clouds.yaml
    prefix: ${name}-
${stacksText(stacks, '    ')}`;
}

function stacksText(stacks: StackSettings, indent: string): string {
  if (Object.keys(stacks).length === 0) return '';
  const text = toYaml(fromPlain({ stacks }), { unicode: true, width: Number.POSITIVE_INFINITY });
  return text.replace(/^(?=.)/gm, indent);
}

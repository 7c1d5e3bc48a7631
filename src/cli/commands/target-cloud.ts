import { fail } from '../../document/index.ts';
import type { Project, ProjectStack, Target } from '../../project/index.ts';
import type { CloudFlags } from '../flags.ts';

/**
 * Refuses to use one target's values and state on another cloud than its own.
 * @param stack Absent for a command that is on no stack of the project. Any of the target's clouds will then do.
 */
export function refuseOtherCloud(
  project: Project,
  target: Target,
  stack: ProjectStack | undefined,
  { osCloud, sandbox }: CloudFlags,
): void {
  const own = (stack ?? target).cloud;
  // The project's cloud wins over OS_CLOUD, so the variable matters only where the project names none.
  const chosen = osCloud ?? own ?? process.env.OS_CLOUD;
  if (sandbox || !chosen || chosen === own) return;

  const usesChosen = ({ cloud, stacks }: Target): boolean =>
    stack
      ? stacks.some((other) => other.cloud === chosen && other.name === stack.name)
      : cloud === chosen || stacks.some((other) => other.cloud === chosen);
  if (!stack && (own === undefined || usesChosen(target))) return;
  const meant = project.targets.find((other) => other !== target && usesChosen(other));
  const source = osCloud === undefined ? 'OS_CLOUD' : '--os-cloud';

  if (own !== undefined) {
    const owner = target.name ? `the target ${target.name}` : 'the project';
    const what = stack ? `has "${stack.key}" in` : 'is in';
    fail('wrong-cloud', `${source} names "${chosen}", but ${owner} ${what} the cloud "${own}".`, {
      hint: meant
        ? `Use --target ${meant.name} in place of --os-cloud.`
        : 'Leave --os-cloud out, or add a target for that cloud. --no-project ignores hearth.yaml.',
    });
  }
  if (meant) {
    fail(
      'wrong-cloud',
      `${source} names "${chosen}", where "${stack?.name}" is a stack of the target ${meant.name}, not of ${target.name}.`,
      { hint: `Use --target ${meant.name}, or give the target ${target.name} a "cloud" of its own.` },
    );
  }
}

import { displayName, fail } from '../../document/index.ts';
import type { Link } from '../../operations/index.ts';
import {
  chooseTarget,
  type Project,
  type ProjectSecret,
  type ProjectStack,
  readProject,
  type Target,
  withStackNames,
} from '../../project/index.ts';
import type { LifecycleRules } from '../../state/index.ts';
import type { CloudFlags, InputFlags, ProjectFlags } from '../flags.ts';
import { keepTarget } from '../output/suggestions.ts';
import { oneLine, stderr } from '../output/terminal.ts';
import { projectFile } from '../project-file.ts';
import { refuseOtherCloud } from './target-cloud.ts';

/** A stack to work on, with the flags that it would take if there were no project. */
export interface Subject<F> {
  readonly name: string;
  readonly flags: F;
  /** In the project, if it is in one. */
  readonly key?: string;
  /** The keys of the project's stacks that come up before it. */
  readonly needs?: readonly string[];
  readonly rules?: LifecycleRules;
  /** The Keystone project that `hearth.yaml` pins it to. */
  readonly projectId?: string | undefined;
  /** Where the project's files are to be used. */
  readonly target?: Target;
  readonly links: readonly (Link & { readonly source: PlacedStack })[];
  readonly secrets?: readonly ProjectSecret[];
  /** The names of the project's other stacks that it does not come after. */
  readonly unrelated?: readonly string[];
}

/** Another stack of the project, with the flags that reach its cloud. */
export type PlacedStack = Pick<Subject<CloudFlags>, 'name' | 'flags'>;

export function openProject(flags: CloudFlags): Project | undefined {
  const file = projectFile(flags);
  if (!file && flags.target)
    fail('no-such-target', '--target needs a project, and there is no hearth.yaml here.');
  const project = file ? readProject(file) : undefined;
  return project && flags.sandbox ? inOneCloud(project) : project;
}

/** The sandbox stands in for every cloud, so there the names must tell the clouds apart. */
function inOneCloud(project: Project): Project {
  const names = project.targets.flatMap(({ stacks }) => stacks.map(({ name }) => name));
  if (new Set(names).size === names.length) return project;
  const renamed = (stack: ProjectStack, _index: number, all: readonly ProjectStack[]): ProjectStack => {
    const withCloudName = (name: string): string => {
      const { cloud } = all.find((other) => other.name === name) ?? stack;
      return cloud ? `${name}.${cloud}` : name;
    };
    return { ...stack, name: withCloudName(stack.name), rules: withStackNames(stack.rules, withCloudName) };
  };
  return {
    ...project,
    targets: project.targets.map((target) => ({ ...target, stacks: target.stacks.map(renamed) })),
  };
}

/** Where the project has a stack or, given none, all of them. A stack that is not in it is left as it is. */
export function placeOf<F extends CloudFlags>(
  key: string | undefined,
  flags: F,
): { name: string | undefined; flags: F } {
  const hasOwnCloud = key === undefined && !flags.target && (flags.osCloud || flags.sandbox);
  const project = hasOwnCloud ? undefined : openProject(flags);
  const target = project && targetFor(project, key, flags);
  const stack = target?.stacks.find((one) => isCalled(one, key));
  if (project && target) refuseOtherCloud(project, target, stack, flags);
  return { name: stack?.name ?? key, flags: target ? withCloud(flags, target, stack) : flags };
}

/** The named stack or, given none, all the project's, each after those that it needs. */
export function subjectsOf<F extends CloudFlags & InputFlags>(
  key: string | undefined,
  flags: F,
): Subject<F>[] {
  const project = openProject(flags);
  const target = project && targetFor(project, key, flags);
  const stacks = target?.stacks.filter((stack) => key === undefined || isCalled(stack, key)) ?? [];
  if (!project || !target) return key === undefined ? [] : [{ name: key, flags, links: [] }];
  if (key !== undefined && stacks.length === 0) {
    refuseOtherCloud(project, target, undefined, flags);
    return [{ name: key, flags: withCloud(flags, target), links: [] }];
  }
  for (const stack of stacks) refuseOtherCloud(project, target, stack, flags);
  return stacks.map((stack) => subjectOf(project, target, stack, flags));
}

function targetFor(project: Project, key: string | undefined, flags: ProjectFlags): Target | undefined {
  const homes = project.targets.filter(({ stacks }) => stacks.some((stack) => isCalled(stack, key)));
  if (key !== undefined && homes.length === 0 && !flags.target) return undefined;
  // A stack's full name, such as production-web, may say which target is meant.
  const implied = homes.length === 1 ? homes[0]?.name : undefined;
  const target = chooseTarget(project, flags.target ?? implied ?? (process.env.HEARTH_TARGET || undefined));
  if (homes.length > 0 && !homes.includes(target))
    fail('no-such-stack', `"${key}" is a stack of the target ${homes[0]?.name}, not of ${target.name}.`);
  if (target.name && project.targets.length > 1) keepTarget(target.name);
  const which = target.name ? `, target ${target.name}` : '';
  stderr.line(stderr.paint('cyan', oneLine(`Using ${displayName(project.file)}${which}.`)));
  return target;
}

function isCalled({ key, name }: ProjectStack, given: string | undefined): boolean {
  return given === key || given === name;
}

function withCloud<F extends CloudFlags>(flags: F, target: Target, stack?: ProjectStack): F {
  if (flags.sandbox) return flags;
  return {
    ...flags,
    osCloud: stack?.cloud ?? flags.osCloud ?? target.cloud,
    database: flags.database ?? target.database,
    backups: flags.backups ?? target.backups,
    pinnedProject: (stack ?? target).projectId,
  };
}

function subjectOf<F extends CloudFlags & InputFlags>(
  project: Project,
  target: Target,
  stack: ProjectStack,
  given: F,
): Subject<F> {
  const { key, name, needs } = stack;
  const placed = { ...withCloud(given, target, stack), tag: given.tag ?? stack.tags };
  if (given.plan) return { key, name, needs, flags: placed, links: [], secrets: stack.secrets };
  if (given.existing || given.fromRun) return { key, name, needs, flags: placed, links: [] };

  const assigned = [given.parameter, given.parameterFile, given.parameterEnv].flatMap((list) => list ?? []);
  const isOpen = (parameter: string): boolean => !assigned.some(([other]) => other === parameter);
  const flags = {
    ...placed,
    template: given.template ?? stack.template,
    environment: [...stack.environments, ...(given.environment ?? [])],
    projectValues: stack.parameters,
    parameterEnv: [
      ...stack.variables.filter(([parameter]) => isOpen(parameter)),
      ...(given.parameterEnv ?? []),
    ],
    node: given.node ?? stack.node,
    inventoryBaseUri: given.inventoryBaseUri ?? project.inventory,
  };
  const links = stack.links
    .filter(({ parameter }) => isOpen(parameter))
    .map((link) => {
      const source = target.stacks.find((other) => other.key === link.stack) as ProjectStack;
      return { ...link, source: { name: source.name, flags: withCloud(given, target, source) } };
    });
  const secrets = stack.secrets.filter(({ parameter }) => isOpen(parameter));
  return {
    key,
    name,
    needs,
    secrets,
    target,
    flags,
    links,
    rules: stack.rules,
    projectId: stack.projectId,
    unrelated: unrelatedTo(stack, target),
  };
}

function unrelatedTo(stack: ProjectStack, { stacks }: Target): string[] {
  const related = new Set([stack.key]);
  // Each stack is listed after all that it needs, so one pass backwards finds every one.
  for (const { key, needs } of stacks.toReversed()) {
    if (related.has(key)) for (const needed of needs) related.add(needed);
  }
  return stacks.filter(({ key }) => !related.has(key)).map(({ name }) => name);
}

/** The key of the project's stack, if it has only one. */
export function soleStack(flags: CloudFlags): string | undefined {
  const keys = new Set(openProject(flags)?.targets.flatMap(({ stacks }) => stacks.map(({ key }) => key)));
  return keys.size === 1 ? [...keys][0] : undefined;
}

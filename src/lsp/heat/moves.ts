import { Diagnostics, isError, type Scalar, UNKNOWN, type Value } from '../../document/index.ts';
import type { ProjectStack } from '../../project/index.ts';
import { declaredParameters, gatherInputs } from '../../template/index.ts';
import { checkInputs, type Outline, outlineOf } from '../../validate/index.ts';
import { refuseRename } from '../text/rename.ts';
import { pathOf } from '../workspace/files.ts';
import type { OpenProject } from '../workspace/open-project.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** What renaming a resource of some templates moves in each stack, by the stack's key. It covers every target. */
export async function movesOf(
  workspace: Workspace,
  project: OpenProject,
  templates: readonly string[],
  from: string,
  to: string,
): Promise<Map<string, Move[]>> {
  const prefixes = new Map<string, Set<string>>();
  for (const template of templates) {
    for (const stack of project.stacksUsing(template)) {
      const found =
        stack.template === template ? [''] : prefixesOf(await outlineFor(workspace, stack), template);
      if (found.length > 0) prefixes.set(stack.key, new Set([...(prefixes.get(stack.key) ?? []), ...found]));
    }
  }
  return new Map(
    [...prefixes].map(([key, found]) => [
      key,
      [...found].map((prefix) => ({ from: prefix + from, to: prefix + to })),
    ]),
  );
}

async function outlineFor({ files }: Workspace, stack: ProjectStack): Promise<Outline> {
  const found = new Diagnostics();
  const written = await gatherInputs(stack, { read: files.read, found });
  // A parameter's default must not decide what is nested where a run gives another value.
  const givenLater =
    stack.node === undefined ? stack.given.keys() : (found.attempt(() => declaredParameters(written)) ?? []);
  const unknowns = Array.from(givenLater, (name) => [name, UNKNOWN] as const);
  const inputs = { ...written, parameters: new Map<Scalar, Value>([...unknowns, ...written.parameters]) };
  // An error can hide a nested stack, whose resource would then get no move.
  if ([...found.all, ...checkInputs(inputs)].some(isError))
    refuseRename(
      `The stack "${stack.key}" has errors, so the resource's addresses are not known. Correct them first.`,
    );
  return outlineOf(inputs);
}

/** How the addresses start in each stack that is made of a template. */
function prefixesOf({ blueprint, nested, group }: Outline, template: string): string[] {
  if (pathOf(blueprint.source?.name ?? '') === template) return [''];
  return [...nested].flatMap(([name, inner]) => {
    // A group's members are named when it is deployed, so "*" stands for them all.
    return prefixesOf(inner, template).map((prefix) => `${group ? '*' : name}/${prefix}`);
  });
}

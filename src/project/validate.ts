import { type Diagnostic, Diagnostics, didYouMean, isUnknown } from '../document/index.ts';
import type { Cloud } from '../openstack/index.ts';
import { type Blueprint, gatherInputs, type RemoteFiles, surveyBlueprint } from '../template/index.ts';
import { validateTemplate } from '../validate/index.ts';
import { refuseLink } from './links.ts';
import type { ProjectStack, Target } from './read.ts';

/** Checks each stack as each target has it, and that every link has both its ends. It needs no variable to be set. */
export async function validateTargets(
  targets: readonly Target[],
  remoteFiles?: RemoteFiles,
  cloud?: Cloud,
): Promise<readonly Diagnostic[]> {
  const found = new Diagnostics();
  for (const { stacks } of targets) {
    const blueprints = new Map<string, Blueprint | undefined>();
    for (const stack of stacks.map((each) => ({ ...each, remoteFiles }))) {
      const declared = (await blueprintOf({ ...stack, parameters: new Map() }))?.declarations;
      const parameters = new Map([...stack.parameters].filter(([name]) => declared?.has(String(name))));
      for (const diagnostic of await validateTemplate({ ...stack, parameters }, cloud)) found.add(diagnostic);

      const blueprint = await blueprintOf({ ...stack, parameters });
      blueprints.set(stack.key, blueprint);
      if (blueprint) checkParameters(stack, blueprint, found);
      for (const link of stack.links) {
        const outputs = blueprints.get(link.stack)?.outputs;
        if (outputs && !outputs.has(link.output)) found.attempt(() => refuseLink(link, outputs.keys()));
      }
    }
  }
  return found.all;
}

/** Its faults are `validateTemplate`'s to report. */
async function blueprintOf(stack: ProjectStack): Promise<Blueprint | undefined> {
  const unheard = new Diagnostics();
  const inputs = await gatherInputs(stack).catch((error) => unheard.absorb(error));
  return inputs ? surveyBlueprint(inputs, unheard) : undefined;
}

function checkParameters(
  stack: ProjectStack,
  { declarations, parameters }: Blueprint,
  found: Diagnostics,
): void {
  const { key, given, node } = stack;
  for (const [name, span] of given) {
    if (declarations.has(name)) continue;
    const hint = didYouMean(name, declarations.keys());
    found.error('unknown-parameter', `The template of "${key}" has no parameter "${name}".`, {
      span,
      hint,
      concealed: true,
    });
  }
  // A node may give any of them, and so may a flag.
  for (const name of node === undefined ? declarations.keys() : []) {
    if (!given.has(name) && isUnknown(parameters.values.get(name) ?? null))
      found.warn('missing-parameter', `Nothing gives "${key}" its parameter "${name}".`, {
        span: stack.span,
      });
  }
}

import { type Diagnostic, Diagnostics, didYouMean } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { type Blueprint, gatherInputs, surveyBlueprint } from '../../template/index.ts';
import { validateTemplate } from '../validate/index.ts';
import { refuseLink } from './links.ts';
import type { ProjectStack, Target } from './read.ts';

/** Checks each stack as each target has it, and that every link has both its ends. It needs no variable to be set. */
export async function validateTargets(
  targets: readonly Target[],
  cloud?: Cloud,
): Promise<readonly Diagnostic[]> {
  const found = new Diagnostics();
  for (const { stacks } of targets) {
    const blueprints = new Map<string, Blueprint | undefined>();
    for (const stack of stacks) {
      for (const diagnostic of await validateTemplate(stack, cloud)) found.add(diagnostic);
      const inputs = await gatherInputs(stack).catch((error) => new Diagnostics().absorb(error));
      blueprints.set(stack.key, inputs ? surveyBlueprint(inputs, new Diagnostics()) : undefined);
      checkLinks(stack, blueprints, found);
    }
  }
  return found.all;
}

function checkLinks(
  { key, links }: ProjectStack,
  blueprints: ReadonlyMap<string, Blueprint | undefined>,
  found: Diagnostics,
): void {
  const declarations = blueprints.get(key)?.declarations;
  for (const link of links) {
    const { parameter, span } = link;
    const outputs = blueprints.get(link.stack)?.outputs;
    if (outputs && !outputs.has(link.output)) found.attempt(() => refuseLink(link, outputs.keys()));
    if (declarations && !declarations.has(parameter)) {
      const hint = didYouMean(parameter, declarations.keys());
      found.error('unknown-parameter', `The template of "${key}" has no parameter "${parameter}".`, {
        span,
        hint,
      });
    }
  }
}

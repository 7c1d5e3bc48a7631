import { type Diagnostic, Diagnostics, didYouMean, isUnknown } from '../document/index.ts';
// Not from the index, which would make "hearth validate" load the engine and the store.
import { refuseLink } from '../operations/linked/links.ts';
import { type Blueprint, gatherInputs, type RemoteFiles, surveyBlueprint } from '../template/index.ts';
import { RuleCheck, type ValidateOptions, validateTemplate } from '../validate/index.ts';
import type { ProjectStack, Target } from './read.ts';
import { checkHidden } from './secrets.ts';

/** Checks each stack as each target has it, and that every link has both its ends. It needs no variable to be set. */
export async function validateTargets(
  targets: readonly Target[],
  remoteFiles?: RemoteFiles,
  options: ValidateOptions = {},
): Promise<readonly Diagnostic[]> {
  const found = new Diagnostics();
  for (const { stacks } of targets) {
    const blueprints = new Map<string, Blueprint | undefined>();
    for (const stack of stacks.map((each) => ({ ...each, remoteFiles }))) {
      for (const diagnostic of await validateStack(stack, options)) found.add(diagnostic);

      const blueprint = await blueprintOf(await withDeclaredValues(stack, options), options);
      blueprints.set(stack.key, blueprint);
      if (blueprint) checkParameters(stack, blueprint, found);
      if (blueprint) checkHidden(stack.secrets, blueprint, found);
      for (const link of stack.links) {
        const outputs = blueprints.get(link.stack)?.outputs;
        if (outputs && !outputs.has(link.output)) found.attempt(() => refuseLink(link, outputs.keys()));
      }
    }
  }
  return found.all;
}

/** The part of `validateTargets` that is about a stack's template and environments. */
export async function validateStack(
  stack: ProjectStack,
  options: ValidateOptions,
): Promise<readonly Diagnostic[]> {
  const rules = new RuleCheck(stack.rules, stack.span);
  const found = await validateTemplate(await withDeclaredValues(stack, options), { ...options, rules });
  return found.map((each) => (each.span ? each : { ...each, span: stack.span, concealed: true }));
}

/** Leaves out the values that the template has no parameter for, which `checkParameters` reports with their place. */
async function withDeclaredValues(stack: ProjectStack, options: ValidateOptions): Promise<ProjectStack> {
  if (stack.parameters.size === 0) return stack;
  const declared = (await blueprintOf({ ...stack, parameters: new Map() }, options))?.declarations;
  return {
    ...stack,
    parameters: new Map([...stack.parameters].filter(([name]) => declared?.has(String(name)))),
  };
}

/** Its faults are `validateTemplate`'s to report. */
async function blueprintOf(stack: ProjectStack, { read }: ValidateOptions): Promise<Blueprint | undefined> {
  const unheard = new Diagnostics();
  const inputs = await gatherInputs(stack, { read }).catch((error) => unheard.absorb(error));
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

import { Diagnostics, isDict, isList, MASK, toText, type Value } from '../document/index.ts';
import { type StackInputs, secrecyAt, secretParts, surveyBlueprint } from '../template/index.ts';
import type { Scope } from '../tree/index.ts';
import type { HeatStackTree } from './heat-stack-tree.ts';

/** Without its export, Heat masks hidden parameters. The user then gives their values, which must be checked. */

export type Ask = (parameter: string) => Promise<string | undefined>;

/** A value as Hearth works it out, beside the one that Heat has. */
export interface Comparison {
  /** Where the value is, such as `the output "url"`. */
  readonly place: string;
  readonly ours: Value;
  readonly heats: Value;
}

export function maskedParameters(inputs: StackInputs): string[] {
  const blueprint = surveyBlueprint(withoutMasks(inputs), new Diagnostics());
  return [...(blueprint?.declarations.keys() ?? [])].filter(
    (name) => inputs.parameters.get(name) === MASK || blueprint?.parameters.values.get(name) === MASK,
  );
}

function withoutMasks(inputs: StackInputs): StackInputs {
  return { ...inputs, parameters: new Map([...inputs.parameters].filter(([, value]) => value !== MASK)) };
}

export async function withHiddenValues(inputs: StackInputs, ask: Ask | undefined): Promise<StackInputs> {
  const parameters = new Map(withoutMasks(inputs).parameters);
  const missing = new Diagnostics();
  for (const name of maskedParameters(inputs)) {
    const value = await ask?.(name);
    if (value !== undefined) parameters.set(name, value);
    else {
      missing.error('missing-parameter', `Heat does not show the value of the hidden parameter "${name}".`, {
        hint: `Give it with --parameter-env ${name}=VARIABLE, or have the operator set enable_stack_abandon in Heat.`,
      });
    }
  }
  missing.throwIfErrors();
  return { ...inputs, parameters };
}

/** Refuses each given value that Heat's outputs or events contradict, and warns of one that they cannot confirm. */
export async function checkHiddenValues(
  names: readonly string[],
  root: Scope,
  tree: HeatStackTree,
  outputs: readonly Comparison[],
  warnings: Diagnostics,
): Promise<void> {
  if (names.length === 0) return;
  const comparisons = [...outputs, ...(await secretProperties(tree))];
  const errors = new Diagnostics();
  for (const name of names) {
    const texts = leavesOf(root.blueprint.parameters.values.get(name) ?? null).filter(Boolean);
    const uses = comparisons.flatMap((comparison) => texts.flatMap((text) => usesOf(text, comparison)));
    const wrong = uses.find(({ isInHeat }) => !isInHeat);
    if (wrong)
      errors.error(
        'wrong-hidden-value',
        `The value of the hidden parameter "${name}" is not what Heat has in ${wrong.place}.`,
      );
    else if (uses.length === 0)
      warnings.warn(
        'unchecked-hidden-value',
        `Heat shows nothing that confirms the value of the hidden parameter "${name}".`,
      );
  }
  errors.throwIfErrors();
}

async function secretProperties(tree: HeatStackTree): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const record of tree.records.objects.filter(({ secrecy }) => secrecy !== false)) {
    const applied = await tree.appliedProperties(record);
    if (!applied?.size) continue;
    const ours = [...record.properties].flatMap(([key, value]) =>
      secretParts(value, secrecyAt(record.secrecy, key)),
    );
    comparisons.push({ place: `the properties of "${record.address}"`, ours, heats: applied });
  }
  return comparisons;
}

/**
 * Looks in Heat's value for each use of `text` in Hearth's. Whole values cannot be compared, since they may also
 * hold a URL that Heat signs anew each time. The character on either side counts, so a value cut short is caught.
 */
function usesOf(text: string, { place, ours, heats }: Comparison): { place: string; isInHeat: boolean }[] {
  const framed = (value: Value): string[] => leavesOf(value).map((leaf) => `\0${leaf}\0`);
  const theirs = framed(heats);
  return framed(ours)
    .filter((leaf) => leaf.includes(text))
    .map((leaf) => {
      const start = leaf.indexOf(text);
      const use = leaf.slice(start - 1, start + text.length + 1);
      return { place, isInHeat: theirs.some((one) => one.includes(use)) };
    });
}

function leavesOf(value: Value): string[] {
  if (isDict(value) || isList(value)) return [...value.values()].flatMap(leavesOf);
  return value === null ? [] : [toText(value)];
}

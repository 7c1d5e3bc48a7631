import { Diagnostics, didYouMean, Failure, fail, isUnknown, type Span } from '../../document/index.ts';
import { inSyntaxAt, type StackInputs, surveyBlueprint } from '../../template/index.ts';
import type { LinkedOutput } from '../queries/linked-outputs.ts';

/** One stack's output, which feeds another's parameter. */
export interface Link {
  readonly parameter: string;
  /** The key of the stack that gives the output. */
  readonly stack: string;
  readonly output: string;
  readonly span?: Span;
}

/**
 * Adds the values that other stacks' outputs give.
 * @param outputsOf For a plan, it gives unknowns for what the other stack's own plan would change.
 */
export async function withLinkedParameters(
  inputs: StackInputs,
  links: readonly Link[],
  outputsOf: (stack: string) => Promise<readonly LinkedOutput[]>,
): Promise<StackInputs> {
  if (links.length === 0) return inputs;
  const survey = surveyBlueprint(inputs, new Diagnostics());
  const declarations = survey?.declarations;
  const parameters = new Map(inputs.parameters);
  const linkReadings: Record<string, string> = {};
  for (const link of links) {
    const { parameter, stack, span } = link;
    const outputs = await outputsOf(stack);
    const { value, secret, errors, readings } =
      outputs.find(({ name }) => name === link.output) ??
      refuseLink(
        link,
        outputs.map(({ name }) => name),
      );
    if (errors.length > 0) throw new Failure(errors);
    if (value === null && isUnknown(survey?.parameters.values.get(parameter) ?? null)) refuseNull(link);
    if (secret && declarations?.get(parameter)?.hidden === false) {
      const hint = inSyntaxAt(
        declarations.get(parameter)?.span,
        'Add "hidden: true" to it, so that plans and events do not show it.',
      );
      fail(
        'secret-not-hidden',
        `"${stack}" gives a secret to the parameter "${parameter}", which is not hidden.`,
        { span, hint },
      );
    }
    parameters.set(parameter, value);
    Object.assign(linkReadings, readings);
  }
  return { ...inputs, parameters, ...(Object.keys(linkReadings).length > 0 && { linkReadings }) };
}

function refuseNull({ parameter, stack, output, span }: Link): never {
  return fail(
    'null-output',
    `The output "${output}" of "${stack}" is null, and the parameter "${parameter}" has no default.`,
    {
      span,
      hint: 'Check the path of its get_attr. It does not show what is added by a stack that this one does not come after.',
    },
  );
}

export function refuseLink({ stack, output, span }: Link, known: Iterable<string>): never {
  return fail('no-such-output', `The stack "${stack}" has no output "${output}".`, {
    span,
    hint: didYouMean(output, known),
  });
}

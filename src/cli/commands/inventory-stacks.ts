import { fail } from '../../document/index.ts';
import { classFile, openInventory } from '../../inventory/index.ts';
import type { Session } from '../../operations/index.ts';
import {
  hasSecretReference,
  resolveSecrets,
  withNodeParameters,
  writeOutputs,
} from '../../operations/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { CloudFlags, ParameterFlags } from '../flags.ts';
import { DEFAULT_KEY, type JoinFlags, type OutputsFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { editLine, printEdit } from '../output/inventory/edits.ts';
import { printValueAsJson, valueText, warnOfFailedOutputs } from '../output/outputs.ts';
import { stderr, stdout } from '../output/terminal.ts';
import { parameterValues } from './parameters.ts';
import { settingsFrom } from './reclass.ts';
import { inSession } from './session.ts';

export async function outputs(stack: string, flags: OutputsFlags): Promise<void> {
  const place = { inventory: openInventory(settingsFrom(flags)), key: flags.key };
  const edit = await inSession(flags, (session) => writeOutputs(session, stack, place, flags.class));
  warnOfFailedOutputs(edit.outputs);
  printEdit(edit, flags);
}

export async function secret(reference: string, flags: CloudFlags): Promise<void> {
  if (!hasSecretReference(reference)) {
    fail('no-such-secret', 'That is no reference to a secret.', {
      hint: 'One looks like ?{stack:web/outputs/password}.',
    });
  }
  const value = await inSession(flags, (session) => resolveSecrets(session, reference));
  if (flags.json) printValueAsJson(value);
  else stdout.line(valueText(value));
}

/** The part that a model plays in `plan` and `up`. */
export interface Join {
  /** @param earlier The names of the stacks that the same run builds first. */
  addParameters(session: Session, inputs: StackInputs, earlier: readonly string[]): Promise<StackInputs>;
  finish(session: Session, stack: string): Promise<void>;
}

/** Opens the model at once, so that a slip in a name shows before anything is built. */
export function joinWith(flags: JoinFlags & ParameterFlags): Join {
  const { node, key = DEFAULT_KEY, writeOutputs: className } = flags;
  const place = { inventory: openInventory(settingsFrom(flags)), key };
  if (node !== undefined) place.inventory.lineage(node);
  if (className !== undefined) place.inventory.model.read(classFile(place.inventory, className));
  return {
    addParameters: async (session, inputs, earlier) =>
      node === undefined
        ? inputs
        : withNodeParameters(session, inputs, place, node, parameterValues(flags), earlier),
    async finish(session, stack) {
      if (className === undefined) return;
      const edit = await writeOutputs(session, stack, place, className);
      printDiagnostics(edit.warnings);
      stderr.line(editLine(edit));
    },
  };
}

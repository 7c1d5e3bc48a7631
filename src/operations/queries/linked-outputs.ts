import { EMPTY_DICT } from '../../document/index.ts';
import type { ResourceRecord } from '../../state/index.ts';
import { PropertyReader, Records, type Scope } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';
import { loadRecords, storedInputs } from '../session/stored-stack.ts';
import { evaluateOutput, type Output } from './outputs.ts';
import { openStack } from './stack-view.ts';

/** A stack as a reader of other stacks' outputs: what it has read before, and what it must not see. */
export interface LinkConsumer {
  /** The values that its last run read from volatile attributes. */
  readonly readings: ResourceRecord['readings'];
  /**
   * The records whose objects it must not see in an attribute, since they may be made after it has read it.
   */
  readonly unseen: readonly ResourceRecord[];
}

export interface LinkedOutput extends Output {
  /** The values that were read from volatile attributes, to be stored with the consumer's inputs. */
  readonly readings: ResourceRecord['readings'];
}

/** @param unrelated The other stacks of the project that the consumer does not depend on. */
export async function openLinkConsumer(
  session: Session,
  name: string,
  unrelated: readonly string[],
): Promise<LinkConsumer> {
  const [own] = await session.store.stacks(name);
  const inputs = own && (await storedInputs(session, own.record));
  return { readings: inputs?.linkReadings, unseen: await recordsOf(session, [name, ...unrelated]) };
}

/**
 * Reads the outputs of the stack `source` for another stack. Like attributes in properties, they stay the
 * same from run to run.
 * @param planned The source as its own plan would leave it. By default, it is read as it is.
 */
export async function readLinkedOutputs(
  session: Session,
  source: string,
  { readings, unseen }: LinkConsumer,
  planned?: Scope,
): Promise<LinkedOutput[]> {
  const scope = planned ?? (await (await openStack(session, source)).whole());
  if (!scope) return [];
  const records = new Records([...(await recordsOf(session, [source])), ...unseen]);
  const applied = [{ properties: EMPTY_DICT, requires: [], readings }];
  return Promise.all(
    scope.outputNames.map(async (name) => {
      const reader = new PropertyReader(scope, { applied }, records);
      const output = await evaluateOutput(session, scope, name, reader);
      return { ...output, readings: reader.readings };
    }),
  );
}

async function recordsOf(session: Session, names: readonly string[]): Promise<ResourceRecord[]> {
  const stacks = (await session.store.stacks()).filter(({ record }) => names.includes(record.name));
  const loaded = await Promise.all(stacks.map(({ record }) => loadRecords(session, record)));
  return loaded.flatMap(({ all }) => all);
}

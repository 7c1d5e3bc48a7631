import { Failure, UNKNOWN } from '../document/index.ts';
import {
  changesOf,
  type NamedValues,
  NO_VALUE_CHANGES,
  type Plan,
  type ValueChanges,
  valueChanges,
} from '../plan/index.ts';
import { areSameInputs, type StackRecord } from '../state/index.ts';
import { type StackInputs, secrecyAt } from '../template/index.ts';
import {
  type AttributeReader,
  nullIfFailed,
  type Records,
  resolveStored,
  type Scope,
} from '../tree/index.ts';
import { recordsForTemplate } from './pending-moves.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';
import { storedInputs } from './session/stored-stack.ts';

/** A stack in its present state, and a plan for it. `root` is the stack as the plan would leave it. */
interface Planned {
  readonly session: Session;
  readonly stack: StackRecord;
  readonly records: Records;
  readonly inputs: StackInputs;
  readonly plan: Plan;
  readonly root: Scope;
}

export async function compareValues({
  session,
  stack,
  records,
  inputs,
  plan,
  root,
}: Planned): Promise<ValueChanges> {
  const stored = await storedInputs(session, stack);
  const steps = changesOf(plan);
  if (steps.length === 0 && areSameInputs(inputs, stored)) return NO_VALUE_CHANGES;

  const openStored = async (earlier: StackInputs): Promise<Scope> => {
    const scope = await rootScope(session, stack, earlier, root.context.evaluator.observer);
    // Only the resolved tree has met every old secret, such as one that a nested stack hides.
    if (scope.outputNames.length > 0 || !areSameInputs(inputs, earlier))
      await resolveStored(scope, recordsForTemplate(stack, records));
    return scope;
  };
  // Stored inputs that no longer load must not stand in the way of those that replace them.
  const present = stored && (await openStored(stored).catch(unlessFailure));
  const changingTypes = new Set(steps.map(({ target, record }) => target?.typeName ?? record?.type));
  const [before, after] = await Promise.all([
    present ? outputsOf(present, new Set()) : new Map(),
    outputsOf(root, changingTypes),
  ]);
  const { secrets } = session;
  return {
    parameterChanges: present ? valueChanges(parametersOf(present), parametersOf(root), secrets) : [],
    outputChanges: valueChanges(before, after, secrets),
  };
}

function parametersOf({ blueprint: { parameters } }: Scope): NamedValues {
  return new Map(
    [...parameters.values].map(([name, value]) => [
      String(name),
      { value, secret: secrecyAt(parameters.secrecy, name) },
    ]),
  );
}

/** An attribute is unknown if it differs at each reading, or if one of `changingTypes` may add to it. */
async function outputsOf(scope: Scope, changingTypes: ReadonlySet<string | undefined>): Promise<NamedValues> {
  const { evaluator } = scope.context;
  const reader: AttributeReader = {
    read: (record, name, { isVolatile, contributions }) =>
      isVolatile || contributions?.by.some(({ type }) => changingTypes.has(type))
        ? UNKNOWN
        : evaluator.liveAttribute(record, name),
  };
  const outputs = scope.outputNames.map(async (name) => {
    const output = await evaluator.evaluate(() => scope.output(name), reader).catch(nullIfFailed);
    return [name, output] as const;
  });
  return new Map(await Promise.all(outputs));
}

function unlessFailure(error: unknown): undefined {
  if (error instanceof Failure) return undefined;
  throw error;
}

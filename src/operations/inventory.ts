import {
  containsUnknown,
  Diagnostics,
  type Dict,
  didYouMean,
  fail,
  isDict,
  isList,
  Opaque,
  toJson,
  UNKNOWN,
  type Value,
} from '../document/index.ts';
import {
  asData,
  type Edit,
  type Inventory,
  isSetAnywhere,
  setValues,
  splitPath,
  valuesOf,
} from '../inventory/index.ts';
import { inSyntaxAt, type StackInputs, surveyBlueprint } from '../template/index.ts';
import { Records, type Scope } from '../tree/index.ts';
import { readOutputs } from './queries/inspect.ts';
import { evaluateOutput, type Output } from './queries/outputs.ts';
import { storedScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';
import { requireStack } from './session/stored-stack.ts';

/** The place in a reclass model where a stack's parameters and outputs are kept, each under its own name. */
export interface ModelPlace {
  readonly inventory: Inventory;
  /** The key of the map that holds them, such as `_param`. */
  readonly key: string;
}

/** Stacks as their plans would leave them, by name. */
type PlannedRoots = ReadonlyMap<string, Scope>;

/**
 * A reference such as `?{stack:web/outputs/password}`. To reclass it is text, and only the stack's state can
 * resolve it.
 */
const SECRET_REFERENCE = /\?\{stack:([\w.-]+)\/(outputs|parameters)\/([\w.~%!*'()-]+)\}/g;

/**
 * Adds a node's values for the parameters that the template declares. No other value is rendered, so the node
 * may refer to outputs that do not exist yet.
 * @param given The parameters that have a value from the command line, which wins.
 * @param earlier The stacks that the same run builds first. References to them are left to `withResolvedReferences`.
 */
export async function withNodeParameters(
  session: Session,
  inputs: StackInputs,
  { inventory, key }: ModelPlace,
  node: string,
  given: Dict,
  earlier: readonly string[] = [],
): Promise<StackInputs> {
  const read = valuesOf(inventory, node);
  const keys = splitPath(key, inventory.settings);
  const parameters = new Map(inputs.parameters);
  const unresolved: string[] = [];
  // A template that cannot be read is reported by the plan.
  const blueprint = surveyBlueprint(inputs, new Diagnostics());
  for (const { name, hidden, span } of blueprint?.declarations.values() ?? []) {
    const value = given.has(name) ? undefined : read([...keys, name]);
    if (value === undefined || value === null) continue;
    const resolved = await mapText(value, async (text) => {
      if (hidden && [...text.matchAll(SECRET_REFERENCE)].some(([, stack = '']) => earlier.includes(stack))) {
        unresolved.push(name);
        return text;
      }
      if (hidden || !hasSecretReference(text)) return resolveSecrets(session, text);
      const message = `The node gives a secret to the parameter "${name}", which is not hidden.`;
      const hint = inSyntaxAt(span, 'Add "hidden: true" to it, so that plans and events do not show it.');
      return fail('secret-not-hidden', message, { span, hint });
    });
    parameters.set(name, resolved);
  }
  return { ...inputs, parameters, ...(unresolved.length > 0 && { unresolved }) };
}

/** Fills in the references that `withNodeParameters` has left. */
export async function withResolvedReferences(
  session: Session,
  { unresolved = [], ...inputs }: StackInputs,
  planned: PlannedRoots,
): Promise<StackInputs> {
  const parameters = new Map(inputs.parameters);
  for (const [name, value] of inputs.parameters) {
    if (unresolved.includes(String(name)) && !containsUnknown(value))
      parameters.set(name, await mapText(value, (text) => resolveSecrets(session, text, planned)));
  }
  return { ...inputs, parameters };
}

/**
 * Writes a stack's outputs into a class, and the hidden parameters that the model lacks. A secret goes in
 * as a reference. An output that has no value is left as the class has it.
 */
export async function writeOutputs(
  session: Session,
  stack: string,
  { inventory, key }: ModelPlace,
  className: string,
): Promise<Edit & { readonly outputs: readonly Output[] }> {
  const { settings } = inventory;
  const keysOf = (name: string): string[] => [...splitPath(key, settings), name];
  const outputs = await readOutputs(session, stack);
  const hidden = [...(await hiddenParameters(session, stack)).keys()].map(String);
  const values = new Map<string, Value>();
  for (const name of hidden.filter((each) => !isSetAnywhere(inventory, keysOf(each)))) {
    values.set(name, referenceTo(stack, 'parameters', name));
  }
  for (const { name, value, secret } of outputs.filter(({ errors }) => errors.length === 0)) {
    const isSecret = secret || session.secrets.appearIn(value);
    values.set(name, isSecret ? referenceTo(stack, 'outputs', name) : asData(value, name, settings));
  }
  const assignments = [...values].map(([name, value]) => ({ keys: keysOf(name), value }));
  return { ...(await setValues(inventory, className, assignments)), outputs };
}

/** Text with its references to secrets filled in. A lone reference keeps its value's type. */
export async function resolveSecrets(session: Session, text: string, planned?: PlannedRoots): Promise<Value> {
  const secrets = new Map<string, Value>();
  for (const [reference, stack = '', kind, name = ''] of text.matchAll(SECRET_REFERENCE)) {
    secrets.set(reference, await readSecret(session, stack, kind === 'outputs', name, planned?.get(stack)));
  }
  if (secrets.has(text)) return secrets.get(text) ?? null;
  if ([...secrets.values()].some(containsUnknown)) return UNKNOWN;
  return text.replace(SECRET_REFERENCE, (reference) => {
    const secret = secrets.get(reference) ?? null;
    return typeof secret === 'string' ? secret : toJson(secret);
  });
}

export function hasSecretReference(text: string): boolean {
  return text.search(SECRET_REFERENCE) >= 0;
}

function referenceTo(stack: string, kind: 'outputs' | 'parameters', name: string): string {
  return `?{stack:${stack}/${kind}/${encodeURIComponent(name)}}`;
}

async function readSecret(
  session: Session,
  stack: string,
  isOutput: boolean,
  encoded: string,
  planned: Scope | undefined,
): Promise<Value> {
  const outputs = (): Promise<Output[]> =>
    planned
      ? Promise.all(planned.outputNames.map((name) => evaluateOutput(session, planned, name)))
      : readOutputs(session, stack);
  const known = isOutput
    ? (await outputs()).flatMap(({ name, value, errors }) =>
        errors.length > 0 ? [] : [[name, value] as const],
      )
    : [...(planned ? hiddenParametersOf(planned) : await hiddenParameters(session, stack))];
  const byName = new Map(known.map(([name, value]) => [encodeURIComponent(String(name)), value]));
  const value = byName.get(encoded);
  if (value === undefined) {
    const kind = isOutput ? 'output' : 'hidden parameter';
    const message = `The model refers to the ${kind} "${encoded}", and the stack "${stack}" has no value for it.`;
    fail('no-such-secret', message, { hint: didYouMean(encoded, byName.keys()) });
  }
  session.secrets.add(value);
  return value;
}

async function hiddenParameters(session: Session, stack: string): Promise<Dict> {
  const { record } = await requireStack(session, stack);
  return hiddenParametersOf(await storedScope(session, record, new Records([])));
}

function hiddenParametersOf({ blueprint: { declarations, parameters } }: Scope): Dict {
  return new Map([...parameters.values].filter(([name]) => declarations.get(String(name))?.hidden));
}

async function mapText(value: Value, change: (text: string) => Promise<Value>): Promise<Value> {
  if (isList(value)) return Promise.all(value.map((member) => mapText(member, change)));
  if (isDict(value)) {
    const entries = [...value].map(async ([key, member]) => [key, await mapText(member, change)] as const);
    return new Map(await Promise.all(entries));
  }
  if (value instanceof Opaque) return value.text;
  return typeof value === 'string' ? change(value) : value;
}

import { posix } from 'node:path';
import {
  type Diagnostic,
  Diagnostics,
  displayName,
  Failure,
  identical,
  Source,
  toValue,
  type Value,
} from '../../document/index.ts';
import { CloudObserver } from '../../engine/index.ts';
import { harms, makePlan, type Plan, type Step } from '../../plan/index.ts';
import {
  declaredParameters,
  entriesIn,
  layerInputs,
  readEnvironmentFile,
  type StackInputs,
} from '../../template/index.ts';
import { rootScope } from '../session/root-scope.ts';
import { storedInputs } from '../session/stored-stack.ts';
import type { Guard } from './guard.ts';

/** How many resources a message lists. */
const EXAMPLES = 5;

/** The parameters and environments that the last run's flags gave, and that this run lacks. */
interface Forgotten {
  readonly parameters: readonly string[];
  readonly environments: readonly string[];
}

export function findForgottenInputs(severity: Diagnostic['severity']): Guard {
  return async (plan, { session, stack, contexts, inputs }, found) => {
    const last = inputs && (await storedInputs(session, stack));
    if (!inputs || !last) return;
    const planFor = async (other: StackInputs): Promise<Plan> => {
      const root = await rootScope(session, stack, other, new CloudObserver(contexts));
      return makePlan(root, contexts.records, plan.purpose, {
        vetted: stack.vetted,
        rules: stack.rules,
        skipsWarnings: true,
      });
    };
    const finding = await checkForgottenInputs(last, inputs, plan, planFor);
    if (finding) found.add({ ...finding, severity });
  };
}

/**
 * Describes what the plan destroys only because a flag of the last run was left out, if anything.
 * @param planFor Plans for other inputs, to find which harm the flags would have avoided.
 */
async function checkForgottenInputs(
  last: StackInputs,
  inputs: StackInputs,
  plan: Plan,
  planFor: (inputs: StackInputs) => Promise<Plan>,
): Promise<Omit<Diagnostic, 'severity'> | undefined> {
  const harmful = plan.steps.filter(harms);
  if (harmful.length === 0) return undefined;
  const forgotten = findForgotten(last, inputs);
  const flags = [
    ...forgotten.parameters.map((name) => `-P ${name}`),
    ...forgotten.environments.map((url) => `-e ${displayName(url)}`),
  ];
  if (flags.length === 0) return undefined;

  // If the old values no longer fit the template, nothing shows that the harm is meant.
  const withFlags = await planFor(restore(forgotten, last, inputs)).catch((error) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
  const anyway = new Map(withFlags?.steps.filter(harms).map(({ address, certain }) => [address, certain]));
  const caused = harmful.filter(
    ({ address, certain }) => !anyway.has(address) || (certain && !anyway.get(address)),
  );
  if (caused.length === 0) return undefined;
  return {
    code: 'forgotten-input',
    message: `This run lacks what the last one was given (${flags.join(', ')}), so the plan would ${describe(caused)}.`,
    hint: 'Give that again, or use --existing. If the change is meant, give the new values, or apply a plan saved with "plan --out".',
  };
}

function findForgotten(last: StackInputs, inputs: StackInputs): Forgotten {
  const [before, now] = [last.origin, inputs.origin];
  // With no record of the flags, or with the project or the node left out, any value may have been forgotten.
  const isProjectLeftOut = Boolean(before?.project) && !now?.project;
  const isAnyValue = !before || isProjectLeftOut || (before.node === 'flag' && !now?.node);
  const isEditedInProject = (name: string): boolean =>
    now?.project?.[name] !== undefined && now.project[name] !== before?.project?.[name];
  const isForgotten = (name: string): boolean =>
    before?.parameters.includes(name)
      ? !now?.parameters.includes(name) && !isEditedInProject(name)
      : isAnyValue && !inputs.parameters.has(name);

  const parameters = declaredParameters(inputs).filter(
    (name) => last.parameters.has(name) && isForgotten(name),
  );
  const environments = last.environments
    .filter((url) => isAnyValue || before.environments.includes(url))
    .filter((url) => counterpartOf(url, last, inputs) === undefined);
  return { parameters, environments };
}

/** This run's URL for an environment of the last run, which may have been made from another checkout. */
function counterpartOf(url: string, last: StackInputs, inputs: StackInputs): string | undefined {
  const fromTemplate = (name: string, { template }: StackInputs): string =>
    posix.relative(posix.dirname(template), name);
  return inputs.environments.find(
    (other) => other === url || fromTemplate(other, inputs) === fromTemplate(url, last),
  );
}

/** This run's inputs with the forgotten ones back in their places. What this run gives anew still wins. */
function restore(forgotten: Forgotten, last: StackInputs, inputs: StackInputs): StackInputs {
  const inLastOrder = last.environments.flatMap((url) =>
    forgotten.environments.includes(url) ? url : (counterpartOf(url, last, inputs) ?? []),
  );
  const restored = [...last.parameters].filter(([name]) => forgotten.parameters.includes(String(name)));
  const earlier: StackInputs = {
    template: inputs.template,
    environments: inLastOrder,
    files: new Map([...last.files, ...inputs.files]),
    parameters: new Map([...inputs.parameters, ...restored]),
  };

  const isGivenAnew = (name: string, value: Value): boolean =>
    !forgotten.parameters.includes(name) &&
    (inputs.origin?.parameters.includes(name) || !identical(last.parameters.get(name) ?? null, value));
  const anew: StackInputs = {
    ...inputs,
    environments: inputs.environments.filter((url) => !inLastOrder.includes(url)),
    parameters: new Map([...inputs.parameters].filter(([name, value]) => isGivenAnew(String(name), value))),
  };

  const stillGiven = last.environments.filter((url) => !forgotten.environments.includes(url));
  const oldDefaults = parameterDefaults({ ...last, environments: stillGiven });
  const newDefaults = [...parameterDefaults(inputs)].flatMap(([name, value]) =>
    identical(oldDefaults.get(name) ?? null, value) ? [] : name,
  );
  const layered = layerInputs(earlier, anew, newDefaults);
  return { ...layered, files: new Map([...layered.files, ...inputs.files]) };
}

function parameterDefaults({ environments, files }: StackInputs): Map<string, Value> {
  const entries = environments.flatMap((url) =>
    entriesIn(
      readEnvironmentFile(new Source(url, files.get(url) ?? ''), new Diagnostics()).parameter_defaults,
    ),
  );
  return new Map(entries.map(([name, { value }]) => [name, toValue(value)]));
}

function describe(steps: readonly Step[]): string {
  const shown = steps.slice(0, EXAMPLES).map(({ action, address }) => {
    const verb = action === 'replace' || action === 'delete' ? action : 'erase data in';
    return `${verb} "${address}"`;
  });
  return shown.join(', ') + (steps.length > EXAMPLES ? ` and harm ${steps.length - EXAMPLES} more` : '');
}

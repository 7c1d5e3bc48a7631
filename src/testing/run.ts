import { counted, type Diagnostic, Diagnostics, listed, type Span } from '../document/index.ts';
import { groupBy } from '../graph/index.ts';
import type { RemoteFiles } from '../template/index.ts';
import { checkPlan, checkResults, describeChange, describeError, isExpected } from './expectations.ts';
import { type Inputs, overlay, type Run, type TestCase } from './model.ts';
import { type Outcome, STACK_NAME, type TestStack, withTestStack } from './test-stack.ts';

const CODE = 'unmet-expectation';

export interface CaseResult {
  readonly testCase: TestCase;
  /** Empty if the case has passed. The first points into the test file, and any errors of the run follow it. */
  readonly failures: readonly Diagnostic[];
  /** In real time. */
  readonly seconds: number;
}

/** Runs a case on a sandbox of its own. It stops after the first run that is not as expected. */
export async function runCase(testCase: TestCase, remoteFiles?: RemoteFiles): Promise<CaseResult> {
  const started = performance.now();
  const found = new Diagnostics();
  await withTestStack(testCase.sandbox, remoteFiles, (stack) => runAll(testCase, stack, found)).catch(
    (error) => found.absorb(error),
  );
  return { testCase, failures: found.all, seconds: (performance.now() - started) / 1000 };
}

async function runAll(testCase: TestCase, stack: TestStack, found: Diagnostics): Promise<void> {
  let { inputs } = testCase;
  const lastGoodRun = testCase.runs.findLast(({ expected }) => !expected.error);
  for (const run of testCase.runs) {
    const next = overlay(inputs, run.inputs);
    const outcome = await stack.up(next, {
      allowsDataLoss: run.allowsDataLoss,
      ownSignals: run.inputs.signals,
    });
    await checkRun(run, outcome, stack, found);
    if (found.hasErrors) return;
    if (run.expected.error) continue;
    inputs = next;
    if (testCase.checksRepeat && run === lastGoodRun) await checkRepeat(stack, inputs, run.span, found);
  }
  if (testCase.checksDown && !found.hasErrors) await checkDown(stack, inputs, testCase.span, found);
}

async function checkRun(
  { expected, span }: Run,
  outcome: Outcome,
  stack: TestStack,
  found: Diagnostics,
): Promise<void> {
  const { session, preview, errors, guests } = outcome;
  const { error: wanted } = expected;
  for (const [signal, reason] of guests.refusals)
    found.error(CODE, `The signal to "${signal.to}" is refused. ${reason}`, { span: signal.span });
  // A run that was refused may not have come as far as the resource.
  for (const signal of errors.length === 0 ? guests.unused : [])
    found.error(CODE, `No resource "${signal.to}" took the signal.`, { span: signal.span });

  if (wanted && !errors.some((error) => isExpected(wanted, error))) {
    const ending = errors.length === 0 ? 'It succeeded' : 'It ended with another';
    return reportErrors(
      `The run should end with ${describeError(wanted)}. ${ending}.`,
      wanted.span,
      errors,
      found,
    );
  }
  const hasFailed = !wanted && errors.length > 0;
  if (hasFailed) reportErrors('The run failed.', span, errors, found);
  if (preview || !hasFailed) checkPlan(expected.plan, preview, found);
  if (!hasFailed) await checkResults(expected, session, STACK_NAME, stack.sandbox.objects(), found);
}

async function checkRepeat(stack: TestStack, inputs: Inputs, span: Span, found: Diagnostics): Promise<void> {
  const { preview, errors } = await stack.up(inputs);
  const changes = preview?.changes.map((change) => `${change.action} ${describeChange(change)}`) ?? [];
  if (changes.length > 0) {
    found.error(CODE, `A second up with the same inputs would ${listed(changes)}.`, {
      span,
      hint: 'If the template means that, give the case "check_repeat: false".',
    });
  }
  if (errors.length > 0) reportErrors('A second up with the same inputs failed.', span, errors, found);
}

async function checkDown(
  stack: TestStack,
  { signals }: Inputs,
  span: Span,
  found: Diagnostics,
): Promise<void> {
  const { errors } = await stack.down(signals);
  if (errors.length > 0) return reportErrors('Deleting the stack failed.', span, errors, found);
  const left = groupBy(stack.sandbox.objects(), ({ kind }) => kind);
  if (left.length === 0) return;
  found.error(
    CODE,
    `Deleting the stack left ${listed(left.map((alike) => counted(alike.length, alike[0].kind)))}.`,
    {
      span,
      hint: 'If the template means that, as with "deletion_policy: Retain", give the case "check_down: false".',
    },
  );
}

function reportErrors(message: string, span: Span, errors: readonly Diagnostic[], found: Diagnostics): void {
  const hint = errors.some(({ code }) => code === 'data-loss')
    ? 'In a test, "allow_data_loss: true" stands for --allow-data-loss.'
    : undefined;
  found.error(CODE, message, { span, hint });
  for (const error of errors) found.add(error);
}

import { type Dict, printable, toJson, type Value } from '../../document/index.ts';
import type { Output } from '../../operations/index.ts';
import { masked } from '../../tree/index.ts';
import { printDiagnostics } from './errors.ts';
import { stdout } from './terminal.ts';

export function outputValues(outputs: readonly Output[], reveal: boolean): Dict {
  return new Map(outputs.map(({ name, value, secret }) => [name, reveal ? value : masked(value, secret)]));
}

export function printOutputs(values: Dict): void {
  for (const [name, value] of values) {
    stdout.line(`${stdout.paint('bold', printable(String(name)))} = ${printable(valueText(value))}`);
  }
}

export function warnOfFailedOutputs(outputs: readonly Output[]): void {
  for (const { name, errors } of outputs) {
    printDiagnostics(
      errors.map((error) => ({
        ...error,
        severity: 'warning',
        message: `The output "${name}" has no value. ${error.message}`,
      })),
    );
  }
}

export function valueText(value: Value): string {
  return typeof value === 'string' ? value : toJson(value, { unicode: true });
}

/** Unlike `printJson`, it keeps large integers and the order of keys. */
export function printValueAsJson(value: Value): void {
  stdout.line(toJson(value, { indent: 2, unicode: true }));
}

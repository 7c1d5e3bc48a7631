import {
  Diagnostics,
  type Dict,
  identical,
  isDict,
  isList,
  isUnknown,
  keyText,
  type Span,
  type Value,
} from '../../document/index.ts';
import type { Blueprint, Dialect, StackInputs } from '../../template/index.ts';
import type { Names } from '../names.ts';
import { dataOf, field, pairsIn, type Tree } from '../text/tree.ts';
import { type FactKind, factsOf, type Loaded, load } from './facts.ts';
import { SampleParameters } from './sample-parameters.ts';
import { sampleResources } from './sample-resources.ts';
import { listOfTwo, splittableEnding } from './shapes.ts';
import { missingNamesOf, withStubs } from './whole.ts';

const TRIALS = 4;

export interface Version {
  readonly root: Tree;
  readonly dialect: Dialect;
}

/** Evaluates both versions with the same made-up parameters and resources, and reports where they differ. */
export function checkConversion(before: Version, after: Version, names: Names, found: Diagnostics): void {
  const hot = dataOf(after.root) as Dict;
  const needs = missingNamesOf(hot, names);
  const inputsOf = ({ root, dialect }: Version): StackInputs => {
    const files = new Map(needs.files).set('', withStubs(dataOf(root) as Dict, dialect, needs));
    return { template: '', environments: [], files, parameters: new Map() };
  };
  const [oldInputs, newInputs] = [inputsOf(before), inputsOf(after)];
  const declarations = load(oldInputs).blueprint?.declarations ?? new Map();
  const ending = splittableEnding(hot);
  const samples = new SampleParameters(hot, ending);
  const comparison = new Comparison(after.root, found);
  for (let trial = 0; trial < TRIALS && !found.hasErrors; trial++) {
    const parameters = samples.values(declarations.values(), trial);
    const leafFor = trial % 2 === 1 ? listOfTwo : (label: string): Value => label + ending;
    comparison.run(load({ ...oldInputs, parameters }), load({ ...newInputs, parameters }), leafFor);
  }
}

const HINT = 'Rewrite this part by hand, and convert again.';

class Comparison {
  constructor(
    private readonly root: Tree,
    private readonly found: Diagnostics,
  ) {}

  run(before: Loaded, after: Loaded, leafFor: (label: string) => Value): void {
    const known = new Set(before.errors.map(({ code }) => code));
    for (const { message } of after.errors.filter(({ code }) => !known.has(code))) {
      this.found.error('conversion-differs', `The converted template would be refused. ${message}`, {
        span: this.root.span,
        concealed: true,
        hint: HINT,
      });
    }
    if (!before.blueprint || !after.blueprint) return;

    const resources = sampleResources(after.blueprint, leafFor);
    const newFailures = new Diagnostics();
    const oldFacts = factsOf(before.blueprint, resources, new Diagnostics());
    const newFacts = factsOf(after.blueprint, resources, newFailures);
    // For an index out of range, Fn::Select gives "" but str_split fails. That difference is documented and
    // allowed.
    const isPastEdge = newFailures.all.some(({ facts }) => facts?.cause === 'split-index');
    for (const subject of ['parameter', 'resource', 'output'] as const) {
      // The new version may have more: Mappings become parameters, and an error may hide part of the original.
      const mayGrow = subject === 'parameter' || before.errors.length > 0;
      const [name, ...path] = difference(oldFacts[subject], newFacts[subject], isPastEdge, mayGrow) ?? [];
      if (name === undefined) continue;
      const where = path.length > 0 ? `, at ${path.join('.')}` : '';
      this.found.error('conversion-differs', `Converting would change the ${subject} "${name}"${where}.`, {
        span: this.#spanOf(subject, name),
        concealed: true,
        hint: HINT,
      });
    }
    this.#compareOrder(before.blueprint, after.blueprint);
  }

  /** Warns of lost dependencies. Folding a select over a literal list drops the other items' references. */
  #compareOrder(before: Blueprint, after: Blueprint): void {
    for (const { name, dependencies } of before.resources.values()) {
      const kept = new Set(after.resources.get(name)?.dependencies ?? dependencies);
      for (const lost of dependencies.filter((other) => !kept.has(other))) {
        this.found.warn(
          'lost-dependency',
          `"${name}" no longer waits for "${lost}", whose value it never used.`,
          {
            span: this.#spanOf('resource', name),
            hint: 'If the order matters, add it to depends_on.',
          },
        );
      }
    }
  }

  #spanOf(subject: FactKind, name: string): Span {
    return pairsIn(field(this.root, `${subject}s`)).get(name)?.key.span ?? this.root.span;
  }
}

/** The path to the first difference between two values. A part that is unknown in `before` matches anything. */
function difference(
  before: Value | undefined,
  after: Value | undefined,
  mayFail: boolean,
  mayGrow: boolean = false,
): string[] | undefined {
  if (isUnknown(before) || (mayFail && isUnknown(after))) return undefined;
  if (before === undefined || after === undefined) return [];
  const [oldParts, newParts] = [partsOf(before), partsOf(after)];
  if (!oldParts || !newParts || isList(before) !== isList(after))
    return identical(before, after) ? undefined : [];
  for (const key of new Set([...oldParts.keys(), ...(mayGrow ? [] : newParts.keys())])) {
    const inner = difference(oldParts.get(key), newParts.get(key), mayFail);
    if (inner) return [keyText(key), ...inner];
  }
  return undefined;
}

function partsOf(value: Value): Dict | undefined {
  if (isList(value)) return new Map(value.map((item, index) => [BigInt(index), item]));
  return isDict(value) ? value : undefined;
}

import {
  Diagnostics,
  type Dict,
  isList,
  isScalar,
  type List,
  type Scalar,
  type Value,
} from '../../document/index.ts';
import {
  checkConstraints,
  followPath,
  type ParameterDeclaration,
  type ResourceValues,
} from '../../template/index.ts';
import { isPerMember } from '../groups.ts';
import { eachEntry } from './whole.ts';

/** Lists are made no longer than this to hold an index. */
const MAX_INDEX = 100;

/** A value in which each of `paths` leads to something of its own. */
function sampleFor(label: string, paths: readonly List[], endsInLists: boolean): Value {
  const steps = new Set(paths.flatMap(([step]) => (step !== undefined && isScalar(step) ? [step] : [])));
  if (steps.size === 0) return endsInLists ? [`${label}.a`, `${label}.b`] : label;
  const under = (step: Scalar): Value => {
    const rests = paths.filter(([first]) => first === step).map((path) => path.slice(1));
    return sampleFor(`${label}.${step}`, rests, endsInLists);
  };
  const indexes = [...steps].filter((step) => typeof step === 'bigint').map((step) => Math.abs(Number(step)));
  if (indexes.length === 0) return new Map([...steps].map((step) => [step, under(step)]));
  return Array.from({ length: Math.min(MAX_INDEX, Math.max(...indexes)) + 1 }, (_, index) =>
    under(BigInt(index)),
  );
}

/** Made-up resources. An attribute takes its shape from the paths that are read in it while `isLearning`. */
export class SampleResources implements ResourceValues {
  isLearning = true;
  readonly #paths = new Map<string, List[]>();
  readonly #values = new Map<string, Value>();

  constructor(
    private readonly typeOf: (resource: string) => string | undefined,
    private readonly endsInLists: boolean,
  ) {}

  reference(resource: string): ReturnType<ResourceValues['reference']> {
    return { value: `(${resource})`, secret: false };
  }

  allAttributes(resource: string): ReturnType<ResourceValues['allAttributes']> {
    return { value: new Map([['of', resource]]), secret: false };
  }

  attribute(resource: string, attribute: string, path: List): ReturnType<ResourceValues['attribute']> {
    const label = `(${resource}).${attribute}`;
    const paths = this.#paths.get(label) ?? [];
    if (this.isLearning) {
      this.#paths.set(label, paths).get(label)?.push(path);
      return { value: label, secret: false };
    }
    const whole = this.#values.get(label) ?? sampleFor(label, paths, this.endsInLists);
    this.#values.set(label, whole);
    const part = followPath(whole, path);
    return {
      value: isPerMember(this.typeOf(resource), attribute) ? [part, `${label}.other`] : part,
      secret: false,
    };
  }
}

/** Values for a template's parameters, which differ from trial to trial and from each other. */
export class SampleParameters {
  readonly #paths = new Map<Value, List[]>();
  /** What conditions compare each parameter with. */
  readonly #compared = new Map<Value, Value[]>();

  constructor(hot: Dict) {
    const note = <T>(map: Map<Value, T[]>, name: Value, item: T): void => {
      if (!map.get(name)?.push(item)) map.set(name, [item]);
    };
    eachEntry(hot, (key, args) => {
      if (key === 'get_param' && isList(args)) note(this.#paths, args[0] ?? null, args.slice(1));
      const constant = key === 'equals' && isList(args) ? args.find(isScalar) : undefined;
      if (constant !== undefined) eachEntry(args, (_, name) => note(this.#compared, name, constant));
    });
  }

  /** The first trial leaves defaults alone. A parameter whose constraints no sample meets gets none. */
  values(declarations: Iterable<ParameterDeclaration>, trial: number): Dict {
    const values = new Map<Scalar, Value>();
    for (const [place, declaration] of [...declarations].entries()) {
      if (trial === 0 && declaration.default) continue;
      const isAllowed = (value: Value): boolean =>
        new Diagnostics().attempt(() => checkConstraints(declaration.constraints, value) === undefined) ===
        true;
      const choices = [
        ...this.#choices(declaration),
        ...this.#madeUp(declaration, place, trial).filter(isAllowed).slice(0, 1),
      ];
      const allowed = choices.filter(isAllowed);
      // Neighbours change at different rates, so that pairs of them meet in every combination.
      const value = allowed[(place % 2 === 0 ? trial : trial >> 1) % allowed.length];
      if (value !== undefined) values.set(declaration.name, value);
    }
    return values;
  }

  #choices({ name, type, constraints }: ParameterDeclaration): Value[] {
    if (type === 'boolean') return [true, false];
    const listed = constraints.flatMap((each) => (each.kind === 'values' ? each.allowed : []));
    if (type === 'comma_delimited_list') return listed.length > 0 ? [listed] : [];
    const isOfType = (value: Value): boolean => (typeof value === 'string') === (type === 'string');
    return [...new Set([...(this.#compared.get(name) ?? []).filter(isOfType), ...listed])];
  }

  #madeUp(
    { name, type, constraints, default: given }: ParameterDeclaration,
    place: number,
    trial: number,
  ): Value[] {
    const least = constraints.flatMap((each) =>
      'min' in each && Number.isInteger(each.min) ? Number(each.min) : [],
    );
    switch (type) {
      case 'string': {
        const padded = `sample${place}`.padEnd(Math.min(1000, least[0] ?? 0), 'x');
        return [
          `(${name})`,
          padded,
          `s${place}`,
          `${place}`,
          `10.0.0.${place % 256}`,
          `10.0.${place % 256}.0/24`,
        ];
      }
      case 'number':
        return [trial % 2 === 0 ? 0n : BigInt(place + 1), ...least.map(BigInt), 1n];
      case 'comma_delimited_list':
        return [['a', 'b', 'c', 'd'].map((item) => `(${name}).${item}`)];
      case 'json': {
        const paths = this.#paths.get(name) ?? [];
        return given ? [] : [sampleFor(`(${name})`, paths, paths.length === 0 || trial % 2 === 1)];
      }
      default:
        return [];
    }
  }
}

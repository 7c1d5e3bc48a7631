import {
  Diagnostics,
  type Dict,
  isList,
  isScalar,
  type List,
  type Scalar,
  type Value,
} from '../../document/index.ts';
import { checkConstraints, type ParameterDeclaration } from '../../template/index.ts';
import { append, listOfTwo, shapedFor } from './shapes.ts';
import { eachEntry } from './whole.ts';

/** Values for a template's parameters, which differ from trial to trial and from each other. */
export class SampleParameters {
  readonly #paths = new Map<Value, List[]>();
  /** For each parameter, the values that conditions compare it with. */
  readonly #compared = new Map<Value, Value[]>();

  /** @param ending A suffix for the generated strings. */
  constructor(
    hot: Dict,
    private readonly ending: string,
  ) {
    eachEntry(hot, (key, args) => {
      if (key === 'get_param' && isList(args)) append(this.#paths, args[0] ?? null, args.slice(1));
      const constant = key === 'equals' && isList(args) ? args.find(isScalar) : undefined;
      if (constant !== undefined) eachEntry(args, (_, name) => append(this.#compared, name, constant));
    });
  }

  /**
   * The values for one trial. The first trial keeps defaults. A parameter that no sample satisfies gets no
   * value.
   */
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
      // Adjacent parameters cycle through their values at different rates, so that the trials cover their
      // combinations.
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
          `(${name})${this.ending}`,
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
        return given
          ? []
          : [shapedFor(`(${name})`, paths, paths.length === 0 || trial % 2 === 1 ? listOfTwo : String)];
      }
      default:
        return [];
    }
  }
}

import {
  type Diagnostic,
  type DiagnosticCode,
  EMPTY_DICT,
  Failure,
  fail,
  isUnknown,
  type List,
  type Span,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import type { Call } from '../functions/function.ts';
import { MAX_WORK } from '../limits.ts';
import type { Facade, ResourceValues } from '../model.ts';
import type { Evaluated } from '../secrecy.ts';
import { type Secrecy, secrecyOfResult, withSecretsUnknown } from '../secrecy.ts';
import type { ExpressionOf } from '../syntax/expression.ts';
import { argumentSpan, type NameReference, parameterProblem, resourceProblem, type Scope } from './scope.ts';

/** The state that all the function calls of one evaluation share. */
export interface EvaluationState {
  readonly scope: Scope;
  readonly resources: ResourceValues;
  work: number;
  report(diagnostic: Diagnostic): void;
}

/** Gives one function call access to the stack, and tracks whether the call reads a secret. */
export class CallContext implements Call {
  /** The parameter, attribute or facade that the call has read. No function reads more than one. */
  #taken: Evaluated | undefined;

  constructor(
    private readonly state: EvaluationState,
    private readonly call: ExpressionOf<'call'>,
    private readonly args: Evaluated,
  ) {}

  /**
   * Which parts of the call's result are secret. A value that was read by a secret name or path is wholly
   * secret.
   */
  secrecyOf(result: Value): Secrecy {
    const taken = this.#taken;
    if (!this.isSecret()) return false;
    if (
      isUnknown(result) ||
      this.args.secret === true ||
      (taken && (this.args.secret || taken.secret === true))
    )
      return true;
    const read = (): Value => (taken ? withSecretsUnknown(taken) : UNKNOWN);
    // Apply the function again with its secrets unknown. The first call already counted the work and gave
    // warnings.
    const again: Call = {
      span: this.span,
      mappings: this.mappings,
      zones: this.zones,
      hasResource: (name) => this.hasResource(name),
      ...{ parameter: read, reference: read, attribute: read, allAttributes: read, file: read, facade: read },
      isSecret: () => true,
      spend: () => {},
      warn: () => {},
    };
    try {
      return secrecyOfResult(result, this.call.function.apply(withSecretsUnknown(this.args), again));
    } catch (error) {
      if (error instanceof Failure) return true;
      throw error;
    }
  }

  get span(): Span {
    return this.call.span;
  }

  get mappings(): Value {
    return this.state.scope.template.mappings;
  }

  get zones(): Value {
    return this.state.scope.zones;
  }

  hasResource(name: Value): boolean {
    const { template, disabled, parameters } = this.state.scope;
    return (
      typeof name === 'string' &&
      template.resources.has(name) &&
      !(disabled.has(name) && parameters.has(name))
    );
  }

  parameter(name: Value): Value {
    const { scope } = this.state;
    const parameter = typeof name === 'string' ? scope.parameters.get(name) : undefined;
    if (parameter) return this.#take(parameter);
    const problem = parameterProblem(scope, this.#nameReference(name), this.call.read?.of === 'either');
    throw new Failure(problem ? [problem] : []);
  }

  reference(resource: Value): Value {
    return this.#read(resource, (name) => this.state.resources.reference(name));
  }

  attribute(resource: Value, attribute: string, path: List): Value {
    return this.#read(resource, (name) => this.state.resources.attribute(name, attribute, path));
  }

  allAttributes(resource: Value): Value {
    return this.#read(resource, (name) => this.state.resources.allAttributes(name));
  }

  file(name: string): Value {
    try {
      return this.state.scope.file(name, this.call.written.span);
    } catch (error) {
      if (!this.isSecret()) throw error;
      return fail('missing-file', 'There is no file with the name that a hidden value gives here.');
    }
  }

  facade(part: keyof Facade): Value {
    const { facade } = this.state.scope;
    if (!facade) return fail('not-nested', 'Only a nested template has a resource whose facade it can read.');
    return (part === 'metadata' ? this.#take(facade.metadata) : facade[part]) ?? EMPTY_DICT;
  }

  isSecret(): boolean {
    return Boolean(this.args.secret || this.#taken?.secret);
  }

  spend(amount: number): void {
    this.state.work += amount;
    if (this.state.work > MAX_WORK)
      fail('too-large', 'The functions here handle more data than the limit allows.');
  }

  warn(code: DiagnosticCode, message: string, hint: string): void {
    this.state.report({ severity: 'warning', code, message, hint, span: this.call.span });
  }

  #read(resource: Value, read: (name: string) => Evaluated): Value {
    const { scope } = this.state;
    const problem = resourceProblem(scope, this.#nameReference(resource));
    if (problem) throw new Failure([problem]);
    return scope.broken.has(String(resource)) ? UNKNOWN : this.#take(read(String(resource)));
  }

  #nameReference(name: Value): NameReference {
    return { name, span: argumentSpan(this.call, 0), secret: this.isSecret() };
  }

  #take(taken: Evaluated): Value {
    this.#taken = taken;
    return taken.value;
  }
}

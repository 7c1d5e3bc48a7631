import { type Diagnostic, type Dict, fromPlain, isUnknown, MASK, type Value } from '../document/index.ts';
import { findType } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { formsOf, isExternal } from '../state/index.ts';
import {
  type Evaluated,
  type EvaluatedMap,
  mergeSecrecy,
  type NestedTemplate,
  replaceSecrets,
  type Secrecy,
  secrecyAt,
  secretParts,
  withSecretsUnknown,
} from '../template/index.ts';
import type { Desired } from './desired.ts';
import { instanceOf, propsOf } from './instance.ts';
import { SecretTexts } from './secret-texts.ts';

/** The value with its secret parts masked. A secret that is null or not known yet is shown as such. */
export function masked<V extends Value>(value: V, secrecy: Secrecy): V | typeof MASK {
  const shown = replaceSecrets(value, secrecy, (part) => (part === null || isUnknown(part) ? part : MASK));
  return shown as V | typeof MASK;
}

/** As `masked`, for a map whose keys are shown even if all its values are secret. */
export function maskedEntries(values: Dict, secrecy: Secrecy): Dict {
  return new Map([...values].map(([key, value]) => [key, masked(value, secrecyAt(secrecy, key))]));
}

/** A software config, as far as a config that embeds it needs to know. */
interface KnownConfig {
  readonly hasSecret: boolean;
  readonly embedded: readonly string[];
}

/**
 * The secrets that a command has met so far. They are used to mask text that has no secrecy marks, such as an
 * error from the cloud that quotes a request.
 */
export class Secrets extends SecretTexts {
  readonly #givenInClear = new SecretTexts();
  readonly #configs = new Map<string, KnownConfig>();

  /** Adds only the secret leaves of the value. */
  addMarked(value: Value, secrecy: Secrecy): void {
    for (const part of secretParts(value, secrecy)) this.add(part);
  }

  /**
   * Notes the unmarked values that were given to a hidden parameter or a secret property. `declared` marks
   * those places.
   */
  addGivenInClear(given: Evaluated, declared: Secrecy): void {
    if (declared) this.#givenInClear.add(secretParts(withSecretsUnknown(given), declared));
  }

  /**
   * Notes the values given to a nested stack's hidden parameters. If the template is given as text, its
   * defaults count as given too.
   */
  addHiddenParameters(template: NestedTemplate, given: EvaluatedMap, bound: EvaluatedMap): void {
    const value = template.kind === 'text' ? new Map([...bound.values, ...given.values]) : given.values;
    this.addGivenInClear({ value, secret: given.secrecy }, bound.secrecy);
  }

  /**
   * Notes the written form of any secret that a group's definition gives its members in clear. Call it after
   * visiting the members.
   */
  addDefinitionOf(template: NestedTemplate): void {
    const [member] = template.kind === 'members' ? template.members : [];
    if (!member?.writtenProperties) return;
    this.#givenInClear.add(
      secretParts(member.writtenProperties, this.#givenInClear.findIn(member.properties)),
    );
  }

  /**
   * A resource's secrecy marks. For a nested stack they include the values that it gives in clear to hidden
   * parameters.
   */
  secrecyOfDesired({ type, properties, secrecy }: Pick<Desired, 'type' | 'properties' | 'secrecy'>): Secrecy {
    return mergeSecrecy(secrecy, type.kind === 'nested' && this.#givenInClear.findIn(properties));
  }

  addRecord(record: ResourceRecord): void {
    const secrecy = record.secrecy;
    for (const properties of formsOf(record)) this.addMarked(properties, secrecy);
    this.addConfig(record, secrecy);

    const type = findType(record.type);
    if (type?.kind !== 'object' || record.data === undefined) return;
    for (const { secret, stored } of Object.values(type.attributes ?? {}))
      if (secret && stored) this.add(fromPlain(stored(instanceOf(type, record))));
  }

  /** Notes whether the record, if it is a software config, has a secret to pass on. */
  addConfig(record: ResourceRecord, secrecy: Secrecy): void {
    const { id } = record.phase;
    const type = findType(record.type);
    if (type?.kind !== 'object' || !type.software?.softwareConfig || id === undefined || isExternal(record))
      return;
    this.#configs.set(id, {
      hasSecret: Boolean(secrecy || this.#configs.get(id)?.hasSecret),
      embedded: type.software?.embeddedConfigs?.(propsOf(type, record.properties)) ?? [],
    });
  }

  /** Whether a software config may contain a secret. One from outside the stack has no marks, so it may. */
  mayBeInConfig(id: string): boolean {
    const config = this.#configs.get(id);
    return !config || config.hasSecret || config.embedded.some((inner) => this.mayBeInConfig(inner));
  }

  /** The record's marks, and the secrets found in its values if some marks may be missing. */
  secrecyOf(record: ResourceRecord): Secrecy {
    return mergeSecrecy(record.secrecy, Boolean(record.mayLackMarks) && this.findIn(record.properties));
  }

  redactDiagnostic(diagnostic: Diagnostic): Diagnostic {
    const { message, hint, span, concealed } = diagnostic;
    const line = span?.source.lineText(span.source.position(span.start).line) ?? '';
    return {
      ...diagnostic,
      message: this.redact(message),
      hint: hint && this.redact(hint),
      concealed: concealed || this.appearIn(line),
    };
  }
}

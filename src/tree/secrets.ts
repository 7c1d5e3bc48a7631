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

/** The value as people may see it. That a secret is not set, or not known yet, is no secret. */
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
 * The secrets that a command has met. Values carry their own secrecy; this is for what has no marks, such as
 * text from the cloud, which may quote what it was sent.
 */
export class Secrets extends SecretTexts {
  readonly #givenInClear = new SecretTexts();
  readonly #configs = new Map<string, KnownConfig>();

  /** Adds only the secret leaves of the value. */
  addMarked(value: Value, secrecy: Secrecy): void {
    for (const part of secretParts(value, secrecy)) this.add(part);
  }

  /** Notes what a hidden parameter or a secret property (`declared`) has been given with no mark. */
  addGivenInClear(given: Evaluated, declared: Secrecy): void {
    if (declared) this.#givenInClear.add(secretParts(withSecretsUnknown(given), declared));
  }

  /** Notes what a nested stack's hidden parameters have been given. A template's text gives them its defaults too. */
  addHiddenParameters(template: NestedTemplate, given: EvaluatedMap, bound: EvaluatedMap): void {
    const value = template.kind === 'text' ? new Map([...bound.values, ...given.values]) : given.values;
    this.addGivenInClear({ value, secret: given.secrecy }, bound.secrecy);
  }

  /** Once a group's members have been visited, notes how its definition spells what they were given in clear. */
  addDefinitionOf(template: NestedTemplate): void {
    const [member] = template.kind === 'members' ? template.members : [];
    if (!member?.writtenProperties) return;
    this.#givenInClear.add(
      secretParts(member.writtenProperties, this.#givenInClear.findIn(member.properties)),
    );
  }

  /** The owner of a nested stack must also mask what it gives in clear, and the stack hides. */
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

  /** A config from outside the stack has no marks, so it may hold anything. */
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

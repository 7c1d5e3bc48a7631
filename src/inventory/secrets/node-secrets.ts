import { Diagnostics, isDict, isList, MASK, type Scalar, toText, type Value } from '../../document/index.ts';
import { templatesIn } from '../explain/written.ts';
import type { Inventory } from '../inventory.ts';
import type { Lineage } from '../model/lineage.ts';
import type { Evaluation } from '../render/evaluation.ts';
import { Broken, Missing, type Shape } from '../render/shape.ts';
import type { Settings } from '../settings.ts';
import {
  isDescriptive,
  isEvidentlyPlain,
  isSecretPath,
  nameOf,
  withoutEvidentSecrets,
} from '../syntax/secret-names.ts';
import { type Item, isCollection, Literal, Mapping, Sequence, Template } from '../tree/items.ts';
import { withoutEmbeddedSecrets } from './embedded.ts';
import { keysOf, partsOf, writtenSecrets } from './written.ts';

type Keys = readonly string[];

/** A shorter text that comes from another node is masked only where it is the whole value. */
const MIN_EMBEDDED_LENGTH = 6;

const exportedSecrets = new WeakMap<Inventory, readonly string[]>();

/**
 * Masks one node's secrets. Secrecy starts at the names of keys and follows references both ways, so a user
 * called "admin" stays readable though a password is "admin" too.
 */
export class NodeSecrets {
  readonly #settings: Settings;
  readonly #lineage: Lineage;
  readonly #evaluation: Evaluation;
  readonly #targets = new Map<Template, Keys[]>();
  /** For each path that a secret refers to, the keys of that secret. */
  readonly #feeding = new Map<string, Keys>();
  readonly #secretsByItem = new Map<Item, readonly string[]>();
  /** The texts that are masked even where no reference leads to them. */
  readonly #loose: readonly string[];

  constructor(inventory: Inventory, name: string) {
    this.#settings = inventory.settings;
    this.#lineage = inventory.lineage(name);
    this.#evaluation = inventory.evaluate(this.#lineage);
    this.#evaluation.onReference = (from, keys) => void this.#targets.get(from)?.push(keys);

    const written = this.#lineage.sources.map((source) => writtenSecrets(source, this.#settings));
    for (const template of written.flatMap(({ templates }) => templates)) this.#noteSources(template);
    const queried = written.some(({ hasQuery }) => hasQuery) ? NodeSecrets.#exportedIn(inventory) : [];
    this.#loose = [...new Set([...written.flatMap(({ distinctive }) => distinctive), ...queried])];
  }

  /** @param value What stands at `keys`, or stood there in an overridden class or in another revision. */
  mask(keys: Keys, value: Value, section: 'parameters' | 'exports' = 'parameters'): Value {
    let item: Item | undefined = this.#lineage[section];
    const names: string[] = [];
    for (const key of keys) {
      const label = this.#member(item, 'name');
      names.push(nameOf(key, label && this.#evaluation.shape(label)));
      item = this.#member(item, key);
    }
    return this.#mask(names, value, item);
  }

  /** A query can bring in any node's exports. */
  static #exportedIn(inventory: Inventory): readonly string[] {
    if (!exportedSecrets.has(inventory)) {
      // The exporters may hold queries too.
      exportedSecrets.set(inventory, []);
      const exportedBy = (name: string): readonly string[] => {
        if (inventory.lineage(name).exports.members.length === 0) return [];
        const node = new NodeSecrets(inventory, name);
        return node.#secretsIn(node.#lineage.exports);
      };
      const texts = inventory.nodeNames.flatMap(
        (name) => new Diagnostics().attempt(() => exportedBy(name)) ?? [],
      );
      exportedSecrets.set(inventory, [...new Set(texts)]);
    }
    return exportedSecrets.get(inventory) ?? [];
  }

  #mask(keys: Keys, value: Value, item: Item | undefined): Value {
    if (isList(value))
      return value.map((member, index) =>
        this.#mask([...keys, `${index}`], member, this.#member(item, `${index}`)),
      );
    if (isDict(value)) {
      const maskMember = (key: Scalar, member: Value): Value =>
        this.#mask([...keys, nameOf(key, value.get('name'))], member, this.#member(item, key));
      return new Map([...value].map(([key, member]) => [key, maskMember(key, member)]));
    }
    const text = maskableText(value);
    if (text === undefined) return value;
    const referred = item ? this.#secretsIn(item) : [];
    const current = item && maskableText(this.#evaluation.shape(item));
    if (this.#secretKeysOf(keys) || referred.includes(current ?? text)) return MASK;

    const pasted = this.#loose.filter((secret) =>
      secret.length < MIN_EMBEDDED_LENGTH ? text === secret : text.includes(secret),
    );
    // Longest first, so that a secret that holds another leaves no remnant.
    const secrets = [...referred, ...pasted].sort((left, right) => right.length - left.length);
    const shown = withoutEvidentSecrets(
      secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), withoutEmbeddedSecrets(text)),
    );
    return shown === text ? value : shown;
  }

  /** The keys that make the value at `keys` a secret: its own, or those of a secret that refers to it. */
  #secretKeysOf(keys: Keys): Keys | undefined {
    const referrers = keys.flatMap((_, index) => {
      const referrer = this.#feeding.get(keys.slice(0, index + 1).join('\0'));
      return referrer ? [[...referrer, ...keys.slice(index + 1)]] : [];
    });
    return [keys, ...referrers].find(isSecretPath);
  }

  /** What a secret is made from is a secret too, unless it is such as a host's name. */
  #noteSources(template: Template): void {
    const secretKeys = this.#secretKeysOf(keysOf(template, this.#settings));
    const shape = secretKeys && this.#evaluation.shape(template);
    if (!secretKeys || (typeof shape === 'string' && isEvidentlyPlain(shape))) return;
    for (const keys of this.#targetsOf(template)) {
      const path = keys.join('\0');
      if (this.#feeding.has(path) || isDescriptive(keys.at(-1) ?? '')) continue;
      this.#feeding.set(path, secretKeys);
      const target = this.#evaluation.find(keys);
      if (!(target instanceof Missing)) for (const inner of templatesIn(target)) this.#noteSources(inner);
    }
  }

  /** The texts of the secrets that an item holds or refers to. */
  #secretsIn(item: Item): readonly string[] {
    let texts = this.#secretsByItem.get(item);
    if (texts) return texts;
    // Overridden references can lead round in a circle.
    this.#secretsByItem.set(item, []);
    const isLeaf = item instanceof Literal || item instanceof Template;
    const isSecret = isLeaf && this.#secretKeysOf(keysOf(item, this.#settings)) !== undefined;
    const own = isSecret ? maskableText(this.#evaluation.shape(item)) : undefined;
    const sources = item instanceof Template ? this.#itemsReferredToBy(item) : partsOf(item);
    texts = own === undefined ? [...new Set(sources.flatMap((source) => this.#secretsIn(source)))] : [own];
    this.#secretsByItem.set(item, texts);
    return texts;
  }

  #itemsReferredToBy(template: Template): Item[] {
    const found = this.#targetsOf(template).map((keys) => this.#evaluation.find(keys));
    return found.filter((target): target is Item => !(target instanceof Missing));
  }

  #targetsOf(template: Template): Keys[] {
    if (!this.#targets.has(template)) {
      this.#targets.set(template, []);
      this.#evaluation.expand(template);
    }
    return [...(this.#targets.get(template) ?? [])];
  }

  #member(item: Item | undefined, key: Scalar): Item | undefined {
    const shape = item && this.#evaluation.shape(item);
    if (shape instanceof Mapping) return shape.entries.get(key) ?? shape.named(toText(key));
    return shape instanceof Sequence ? shape.members[Number(key)] : undefined;
  }
}

/** A switch or an empty value gives nothing away, whatever it is called. */
function maskableText(value: Value | Shape): string | undefined {
  if (value === null || typeof value === 'boolean' || value instanceof Broken || isCollection(value))
    return undefined;
  const text = toText(value);
  return text.trim() === '' || isEvidentlyPlain(text) ? undefined : text;
}

import { distance } from 'fastest-levenshtein';
import { type Details, type Diagnostic, listed, locate, type Span, toText } from '../../document/index.ts';
import { Broken, type Missing, type Problem } from '../render/shape.ts';
import type { Settings } from '../settings.ts';
import { prefixesOf, spellReference } from '../syntax/path.ts';
import { lineHoldsSecret } from '../syntax/secret-names.ts';
import { itemsAt, Mapping, Sequence } from '../tree/items.ts';
import type { Definition } from './definition.ts';
import type { Model } from './model.ts';

/** A node that does not render. */
export interface FailedNode {
  readonly name: string;
  readonly problems: readonly Problem[];
  /** Its classes, if they could be found. */
  readonly order: readonly Definition[];
}

interface Cause {
  readonly first: Problem;
  readonly order: readonly Definition[];
  readonly nodes: Set<string>;
  /** By place. */
  readonly sites: Map<string, Problem>;
}

interface Former {
  readonly supplier: Definition;
  /** The classes that led from the node to it. */
  readonly through: readonly string[];
}

/** Finds the class that a key used to come from, where that is known. */
export type FormerSupplier = (keys: readonly string[], node: string) => Former | undefined;

const MAX_RELATED = 5;

/** One error for each root cause, however many values and nodes it breaks. */
export function byRootCause(
  failures: readonly FailedNode[],
  model: Model,
  formerSupplier?: FormerSupplier,
): Diagnostic[] {
  const causes = new Map<string, Cause>();
  for (const { name, problems, order } of failures) {
    for (const problem of problems) {
      const first = rootOf(problem);
      const key = first.missing ? JSON.stringify(first.missing.keys) : placeOf(first);
      const cause = causes.get(key) ?? { first, order, nodes: new Set(), sites: new Map() };
      causes.set(key, cause);
      cause.nodes.add(name);
      cause.sites.set(placeOf(problem), problem);
    }
  }
  return [...causes.values()].map((cause) => describe(cause, model, formerSupplier));
}

function rootOf(problem: Problem): Problem {
  const reached = problem.missing?.reached;
  return reached instanceof Broken ? rootOf(reached.problem) : problem;
}

function placeOf({ message, span }: Problem): string {
  return `${span?.source.name} ${span?.start} ${message}`;
}

function describe(cause: Cause, model: Model, formerSupplier?: FormerSupplier): Diagnostic {
  const { missing, path: _, ...first } = cause.first;
  const nodes = [...cause.nodes];
  const others = [...cause.sites].filter(([place]) => place !== placeOf(first)).map(([, problem]) => problem);
  const breaks = others.length > 0 ? `breaks ${others.length + 1} values, and ` : '';
  const stopped = nodes.length > 1 ? `${nodes.length} nodes: ${listed(nodes)}` : `the node ${nodes[0]}`;
  const spell = (keys: readonly string[]): string =>
    spellReference(keys.join(model.settings.delimiter), model.settings);
  const uses = others.slice(0, MAX_RELATED).map(({ span, path, missing }) => ({
    span: span as Span,
    message: missing ? `${spell(missing.keys)} at "${path}"` : 'the same',
  }));

  const advice = missing ? advise(missing, cause, model, formerSupplier?.(missing.keys, nodes[0] ?? '')) : {};
  const line = first.span?.source.lineText(first.span.source.position(first.span.start).line) ?? '';
  return {
    ...first,
    concealed: first.concealed || lineHoldsSecret(line),
    message: `${first.message} This ${breaks}stops ${stopped}.`,
    related: [...(advice.related ?? []), ...(first.related ?? []), ...uses],
    hint: advice.hint ?? first.hint,
  };
}

function advise(missing: Missing, cause: Cause, model: Model, former: Former | undefined): Details {
  const { keys, depth, reached } = missing;
  const { delimiter, escape_character: mark, reference_sentinels: sentinels } = model.settings;
  const spanIn = (supplier: Definition): Span | undefined => itemsAt(supplier.parameters, keys).at(-1)?.span;
  const setting = settingHint(missing, model.settings);
  if (setting) return { hint: setting };
  const slip = nearMiss(missing);
  const isLost = former && !cause.order.some(({ name }) => name === former.supplier.name);
  if (slip && !isLost) {
    return {
      hint: `"${slip.path}" is set, at ${locate(slip.span)}. Is one of the two misspelt?`,
      related: [{ span: slip.span, message: `"${slip.path}" is set here` }],
    };
  }
  if (former) {
    const { supplier, through } = former;
    const route = through.length > 0 ? `, inherited through ${through.join(' > ')}` : '';
    return {
      hint: `It used to come from ${supplier.name}${route}.`,
      related: [{ span: spanIn(supplier) ?? supplier.span, message: 'it was set here' }],
    };
  }
  const holder = `"${keys.slice(0, depth).join(delimiter)}"`;
  if (reached instanceof Sequence)
    return { hint: `${holder} is a list, and a reference cannot end in an index.` };
  if (!(reached instanceof Mapping)) return { hint: `${holder} is not a map.` };

  const suppliers = likeliestFirst(model.allClasses().filter(spanIn), cause.order);
  if (suppliers.length > 0) {
    return {
      hint: `Set it, or inherit a class that does: ${listed(suppliers.map(({ name }) => name))}.`,
      related: suppliers
        .slice(0, 3)
        .map((each) => ({ span: spanIn(each) as Span, message: `${each.name} sets it` })),
    };
  }
  return { hint: `No class sets it. If it is meant as text, write "${mark}${sentinels[0]}".` };
}

/** For a reference that would resolve under another setting or dialect, or with its keys spelt as reclass does. */
function settingHint({ keys, depth, reached }: Missing, settings: Settings): string | undefined {
  const [first = '', second, third = ''] = keys;
  if (keys.includes('') && !settings.reference_defaults)
    return 'For a default after "::", turn on the setting "reference_defaults", or set "dialect: reclass-rs".';
  if (first === '_reclass_' && !settings.automatic_parameters)
    return 'Turn on the setting "automatic_parameters".';
  if (first === '_reclass_' && second === 'name' && depth === 2 && ['path', 'parts'].includes(third))
    return 'For a Kapitan model, set "dialect: kapitan". For this key alone, turn on the setting "node_name_parts".';
  if (['__grains__', '__pillar__'].includes(first) && depth === 0)
    return `Salt passes this in. Here, give --facts a file that has the key "${first}".`;

  if (reached instanceof Mapping && reached.named(keys[depth] ?? ''))
    return `The key ${keys[depth]} is not a string, so no reference finds it. Quote it where it is set.`;

  const dotted = keys[depth]?.split('.') ?? [];
  if (dotted.length < 2 || !(reached instanceof Mapping) || itemsAt(reached, dotted).length === 0)
    return undefined;
  const path = keys.toSpliced(depth, 1, ...dotted).join(settings.delimiter);
  return `Keys are joined by "${settings.delimiter}", not by dots: write ${spellReference(path, settings)}.`;
}

function nearMiss({ keys, depth, reached }: Missing): { path: string; span: Span } | undefined {
  if (!(reached instanceof Mapping)) return undefined;
  const items = new Map([...reached.entries].map(([key, item]) => [toText(key), item]));
  const [meant] = misspeltAs(keys[depth] ?? '', items.keys());
  return meant === undefined ? undefined : items.get(meant);
}

/**
 * The keys that a word may be a slip for, nearest first. Models are full of keys such as `node01` and `node02`, so
 * a key that differs only in digits is none of them.
 */
export function misspeltAs(word: string, keys: Iterable<string>): string[] {
  const wanted = word.toLowerCase();
  const lettersOf = (key: string): string => key.replace(/\d/g, '');
  const limit = wanted.length < 4 ? 0 : wanted.length < 8 ? 1 : 2;
  const hasNearLength = (key: string): boolean => Math.abs(key.length - word.trim().length) <= limit;
  const candidates = [...keys].filter(hasNearLength).flatMap((key) => {
    const given = key.toLowerCase();
    const edits = hasSwappedPair(wanted, given) ? 1 : distance(wanted, given);
    const isSlip = edits === 0 || (edits <= limit && lettersOf(given) !== lettersOf(wanted));
    return isSlip || given === wanted.trim() ? { edits, key } : [];
  });
  return candidates.sort((left, right) => left.edits - right.edits).map(({ key }) => key);
}

/** Two neighbouring letters in the wrong order are one slip, though `distance` counts two edits. */
function hasSwappedPair(word: string, key: string): boolean {
  const at = word.split('').findIndex((letter, index) => letter !== key[index]);
  return at >= 0 && key === word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2);
}

/** A class is likelier the more of its name it shares with one that the node has. */
function likeliestFirst(suppliers: readonly Definition[], order: readonly Definition[]): Definition[] {
  const known = new Set(order.flatMap(({ name }) => prefixesOf(name)));
  const kinship = ({ name }: Definition): number => prefixesOf(name).filter((each) => known.has(each)).length;
  return suppliers
    .filter((each) => !order.includes(each))
    .sort((left, right) => kinship(right) - kinship(left));
}

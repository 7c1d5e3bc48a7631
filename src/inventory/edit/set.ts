import { readFileSync } from 'node:fs';
import {
  type Diagnostic,
  Diagnostics,
  didYouMean,
  fail,
  isDict,
  isList,
  Opaque,
  parseYaml,
  readSource,
  Source,
  toValue,
  type Value,
} from '../../document/index.ts';
import { BeatenValues } from '../explain/beaten.ts';
import type { Inventory } from '../inventory.ts';
import { readDefinition } from '../model/definition.ts';
import { byRootCause, type FailedNode } from '../model/failures.ts';
import type { ModelFile } from '../model/storage.ts';
import { Missing } from '../render/shape.ts';
import type { Settings } from '../settings.ts';
import { modelYaml } from '../syntax/scalars.ts';
import { escapeText } from '../tree/compile.ts';
import { rewrite } from './rewrite.ts';

export const OVERRIDES_CLASS = 'cluster.overrides';

export interface Assignment {
  /** Under `parameters`. */
  readonly keys: readonly string[];
  readonly value: Value;
}

export interface Edit {
  readonly path: string;
  readonly isChanged: boolean;
  /** Where a value will not win, or cannot be rendered. */
  readonly warnings: readonly Diagnostic[];
  /** The model as it now is. */
  readonly inventory: Inventory;
}

/** Writes values into a class: all of them or none. */
export async function setValues(
  inventory: Inventory,
  className: string,
  assignments: readonly Assignment[],
): Promise<Edit> {
  const { settings, merger } = inventory.model;
  const file = classFile(inventory, className);
  const { withValue } = await import('./splice.ts');
  let [before, text] = ['', ''];
  await rewrite(file.path, () => {
    before = readSource(file.path).text;
    text = before;
    for (const { keys, value } of assignments) {
      text = withValue(new Source(file.path, text), ['parameters', ...keys], value, settings);
    }
    readDefinition(file, new Source(file.path, text), settings, merger);
    return (readFileSync(file.path, 'utf8').startsWith('\ufeff') ? '\ufeff' : '') + text;
  });
  const edited = inventory.with({ classes: [{ ...file, text }] });
  const warnings = consequences(edited, className, assignments);
  return { path: file.path, isChanged: text !== before, warnings, inventory: edited };
}

export function classFile({ model }: Inventory, name: string): ModelFile {
  const { classes, classesFolder } = model.storage;
  const hint = `Create the empty file ${classesFolder}/${name.replaceAll('.', '/')}.yml, and have nodes inherit it.`;
  return (
    classes.get(name) ??
    fail('class-not-found', `There is no class "${name}" to write to.`, {
      hint: didYouMean(name, classes.keys()) ?? hint,
    })
  );
}

/** A value from the command line, read as it would be in a file. */
export function readValue(text: string, settings: Settings): Value {
  return toValue(parseYaml(new Source('the value', text), modelYaml(settings)));
}

/** Data from elsewhere, spelt so that nothing in it is taken for a reference. */
export function asData(value: Value, path: string, settings: Settings): Value {
  if (isList(value)) return value.map((member) => asData(member, path, settings));
  if (isDict(value)) return new Map([...value].map(([key, member]) => [key, asData(member, path, settings)]));
  if (value instanceof Opaque) return value.text;
  if (typeof value !== 'string') return value;
  return (
    escapeText(value, { span: new Source(path, '').span(0), path }, settings) ??
    fail('cannot-edit', `reclass has no way to spell the text for "${path}".`, {
      hint: `It has a "${settings.reference_sentinels[0]}" with a backslash before it, or with a tab. Encode it, as with base64.`,
    })
  );
}

function consequences(
  inventory: Inventory,
  className: string,
  assignments: readonly Assignment[],
): Diagnostic[] {
  const beaten = new BeatenValues();
  const failures: FailedNode[] = [];
  const unread = new Diagnostics();
  let heirs = 0;
  for (const name of inventory.nodeNames) {
    unread.attempt(() => {
      const lineage = inventory.lineage(name);
      const owner = lineage.order.find((each) => each.name === className);
      if (!owner) return;
      heirs++;
      const evaluation = inventory.evaluate(lineage);
      for (const item of assignments.map(({ keys }) => evaluation.locate(keys))) {
        if (!(item instanceof Missing)) evaluation.value(item);
      }
      failures.push({ name, problems: [...evaluation.problems], order: lineage.order });
      for (const { keys } of assignments) beaten.check(lineage, evaluation, owner, keys);
    });
  }
  if (heirs === 0 && !unread.hasErrors) {
    unread.warn('unused-class', `No node inherits ${className}, so what it sets reaches none.`);
  }
  const all = [...BeatenValues.byKey(beaten.all), ...byRootCause(failures, inventory.model), ...unread.all];
  return all.map((each) => ({ ...each, severity: 'warning' }));
}

import type { Path } from '../resources/index.ts';
import type { Departure, LifecycleRules, MoveRule } from '../state/index.ts';
import { countWildcards, toAddress } from '../state/index.ts';
import type { StackFields } from './schema.ts';

type Report = (at: Path, message: string, hint?: string) => void;

/** A stack's settings in one place of the file. */
interface Written {
  readonly fields: StackFields;
  readonly at: Path;
}

interface RuledStack {
  readonly key: string;
  readonly name: string;
  readonly cloud: string | undefined;
  readonly rules: LifecycleRules;
}

const FOR_ALL_TARGETS = ['moved', 'removed', 'protect', 'ignore_changes', 'renamed_from'] as const;

/**
 * Reads a stack's lifecycle. `fromStack` is still a key, since the other stack may not have been read yet.
 * @param own What the target says of the stack.
 */
export function readLifecycle(
  shared: Written,
  own: Written,
  targets: number,
  report: Report,
): LifecycleRules {
  const { fields, at } = shared;
  for (const setting of FOR_ALL_TARGETS.filter((one) => own.fields[one] !== undefined))
    report([...own.at, setting], `"${setting}" holds for all targets.`, 'Write it under the main "stacks".');
  if (fields.imports && targets > 1) {
    const hint = `Write it under "targets", TARGET, "stacks", "${at.at(-1)}".`;
    report([...at, 'imports'], 'An id belongs to one cloud, so "imports" is for one target.', hint);
  }

  const checked = (pattern: string, ...path: Path): string => {
    if (pattern.split('/').includes(''))
      report([...at, ...path], `"${pattern}" is no address.`, 'An address looks like web/0/server.');
    return pattern;
  };
  const moved = fields.moved?.map(({ from, to, from_stack: fromStack }, index): MoveRule => {
    if (countWildcards(from) !== countWildcards(to))
      report([...at, 'moved', index], '"from" and "to" need the same number of "*".');
    if (from === to && fromStack === undefined)
      report([...at, 'moved', index], '"from" and "to" are the same.');
    return { from: checked(from, 'moved', index, 'from'), to: checked(to, 'moved', index, 'to'), fromStack };
  });
  const ignoreChanges = Object.entries(fields.ignore_changes ?? {}).map(([pattern, keys]) => {
    const isList = Array.isArray(keys) && keys.every((key) => typeof key === 'string');
    if (!isList) report([...at, 'ignore_changes', pattern], `"${pattern}" needs a list of properties.`);
    return [checked(pattern, 'ignore_changes', pattern), isList ? keys : []] as const;
  });
  return {
    moved,
    imports: [...new Map([...importsIn(shared, report), ...importsIn(own, report)])],
    removed: fields.removed?.map((pattern, index) => checked(pattern, 'removed', index)),
    protect: fields.protect?.map((pattern, index) => checked(pattern, 'protect', index)),
    ignoreChanges,
  };
}

function importsIn({ fields, at }: Written, report: Report): NonNullable<LifecycleRules['imports']> {
  return Object.entries(fields.imports ?? {}).map(([address, id]) => {
    if (typeof id !== 'string' || id === '')
      report([...at, 'imports', address], `"${address}" needs an object's id, as a string.`);
    return [toAddress(address), String(id)];
  });
}

/** Adds what each stack's lifecycle needs to know of the target's other stacks. */
export function relateLifecycles<S extends RuledStack>(stacks: readonly S[], report: Report): S[] {
  const names = stacks.flatMap(({ name, rules: { renamedFrom } }) =>
    renamedFrom ? [name, renamedFrom] : name,
  );
  return stacks.map((stack) => {
    const { key, rules } = stack;
    const { renamedFrom } = rules;
    if (renamedFrom && names.filter((name) => name === renamedFrom).length > 1)
      report(
        ['stacks', key, 'renamed_from'],
        `Another stack of the project has the name "${renamedFrom}", or had it.`,
      );

    const moved = rules.moved?.map((rule, index): MoveRule => {
      if (rule.fromStack === undefined) return rule;
      const at = ['stacks', key, 'moved', index, 'from_stack'];
      const source = stacks.find((other) => other !== stack && other.key === rule.fromStack);
      if (!source) report(at, `The project has no other stack "${rule.fromStack}".`);
      else if (source.cloud !== stack.cloud)
        report(at, `"${source.key}" and "${key}" are in different clouds.`);
      return { ...rule, fromStack: source?.name };
    });
    const departures = stacks.flatMap((other) =>
      (other.rules.moved ?? []).flatMap(({ from, fromStack }): Departure[] =>
        fromStack === key ? [{ from, toStack: other.name }] : [],
      ),
    );
    const membership = rules.membership && { ...rules.membership, stacks: names };
    return { ...stack, rules: { ...rules, moved, departures, membership } };
  });
}

/** The rules with another name for each stack that they mention. */
export function withStackNames(rules: LifecycleRules, rename: (name: string) => string): LifecycleRules {
  const { renamedFrom, moved, departures, membership } = rules;
  return {
    ...rules,
    renamedFrom: renamedFrom && rename(renamedFrom),
    moved: moved?.map((rule) => ({ ...rule, fromStack: rule.fromStack && rename(rule.fromStack) })),
    departures: departures?.map((one) => ({ ...one, toStack: rename(one.toStack) })),
    membership: membership && { ...membership, stacks: membership.stacks.map(rename) },
  };
}

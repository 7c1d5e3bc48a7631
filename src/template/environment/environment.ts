import {
  Diagnostics,
  type Dict,
  didYouMean,
  type Node,
  Source,
  type Span,
  toText,
  toValue,
  type Value,
} from '../../document/index.ts';
import { concealNear } from '../conceal.ts';
import type { Library } from '../library.ts';
import type { ParameterDeclaration, StackInputs } from '../model.ts';
import type { Secrecy } from '../secrecy.ts';
import { explain } from '../syntax/compile.ts';
import { contentOf } from '../syntax/fields.ts';
import type { Template } from '../syntax/template.ts';
import { type EnvironmentFile, entriesIn, readEnvironmentFile } from './file.ts';
import { mergeValues, STRATEGIES, type Strategy } from './merge.ts';
import { type Registry, readRegistry } from './registry.ts';

/** A parameter's value, with its position if it came from a file. */
export interface Setting {
  readonly value: Value;
  readonly secret?: Secrecy;
  readonly keySpan?: Span | undefined;
  readonly node?: Node | undefined;
}

type ValueSection = 'parameters' | 'parameter_defaults';

/** A stack's environment files and its directly given values, merged in order as Heat merges them. */
export class Environment {
  /** The `parameters` values, which apply to the root stack. */
  readonly parameters: Map<string, Setting>;
  /** The `parameter_defaults` values, which apply to the root and to every nested stack. */
  readonly defaults = new Map<string, Setting>();
  readonly registry: Registry;
  readonly #files: readonly EnvironmentFile[];
  readonly #encrypted = new Set<string>();
  /** Each parameter's merge strategy, which is fixed by the first file that sets the parameter. */
  readonly #strategies = new Map<string, Strategy>();
  readonly #found = new Diagnostics();

  constructor(
    inputs: StackInputs,
    private readonly library: Library,
    private readonly root: Template,
    found: Diagnostics,
  ) {
    this.parameters = settingsOf(inputs.parameters);
    this.#files = inputs.environments.map((name) =>
      readEnvironmentFile(new Source(name, library.text(name)), this.#found),
    );
    for (const file of this.#files) {
      this.#mergeSection(file, 'parameters', this.parameters);
      this.#mergeSection(file, 'parameter_defaults', this.defaults);
      this.#readEncryptedNames(file.encrypted_param_names?.value);
    }
    this.registry = readRegistry(this.#files, this.#found);
    for (const finding of this.#found.all) found.add(concealNear(this.secretSpans, finding));
  }

  /** Whether any template declares `name` as hidden. They all share one default, so it is then a secret. */
  hides(name: string): boolean {
    return this.#encrypted.has(name) || this.library.declarationsOf(name).some(({ hidden }) => hidden);
  }

  isEncrypted(name: string): boolean {
    return this.#encrypted.has(name);
  }

  /**
   * The positions of values that no excerpt may show. An undeclared name counts: it may be a hidden one
   * misspelt.
   */
  get secretSpans(): Span[] {
    return this.#files
      .flatMap((file) => [...entriesIn(file.parameters), ...entriesIn(file.parameter_defaults)])
      .filter(([name]) => this.hides(name) || !this.#declaration(name))
      .map(([, { keySpan, value }]) => ({ ...keySpan, end: Math.max(keySpan.end, value.span.end) }));
  }

  /** The positions of the `event_sinks` sections. */
  get eventSinks(): Span[] {
    return this.#files.flatMap((file) => file.event_sinks?.keySpan ?? []);
  }

  warnOfUnreadDefaults(found: Diagnostics): void {
    for (const [name, { keySpan }] of this.defaults) {
      if (!this.#declaration(name)) this.#warnUnread(name, keySpan, found);
    }
  }

  #warnUnread(name: string, span: Span | undefined, found: Diagnostics): void {
    const hint = didYouMean(name, this.library.declaredNames);
    found.warn('unused-environment-key', `No template has a parameter "${name}".`, {
      span,
      hint,
      concealed: true,
    });
  }

  #declaration(name: string): ParameterDeclaration | undefined {
    return this.root.parameters.get(name) ?? this.library.declarationsOf(name).at(-1);
  }

  #mergeSection(file: EnvironmentFile, section: ValueSection, settings: Map<string, Setting>): void {
    const isFirst = settings.size === 0;
    for (const [name, { keySpan, value: node }] of entriesIn(file[section])) {
      const later = { value: toValue(node), keySpan, node };
      const strategy = this.#strategy(file, name, keySpan, isFirst);
      const earlier = settings.get(name);
      // Heat refuses an undeclared parameter only in the first source of values. In later files it ignores one.
      if (!isFirst && section === 'parameters' && !this.#declaration(name))
        this.#warnUnread(name, keySpan, this.#found);
      else if (!earlier || earlier.value === null) settings.set(name, later);
      else if (later.value !== null) settings.set(name, this.#merged(name, earlier, later, strategy));
    }
  }

  #merged(name: string, earlier: Setting, later: Setting & { keySpan: Span }, strategy: Strategy): Setting {
    const type = strategy === 'overwrite' ? undefined : this.#declaration(name)?.type;
    if (!type) {
      if (!earlier.keySpan) this.#warnOverridden(name, later.keySpan);
      return later;
    }
    try {
      return { value: mergeValues(earlier.value, later.value, type, strategy), keySpan: later.keySpan };
    } catch (error) {
      this.#found.add(explain(error, later.keySpan));
      return later;
    }
  }

  #warnOverridden(name: string, span: Span): void {
    this.#found.warn(
      'overridden-parameter',
      `As in Heat, this wins over the value of "${name}" that was given directly.`,
      {
        span,
        hint: 'Move it to parameter_defaults to let a direct value win.',
      },
    );
  }

  #strategy(file: EnvironmentFile, name: string, span: Span, isFirst: boolean): Strategy {
    const settled = this.#strategies.get(name);
    const strategy = this.#stated(file, name) ?? settled ?? this.#stated(file, 'default') ?? 'overwrite';
    if (settled && strategy !== settled && !isFirst) {
      const message = `This file has the merge strategy ${strategy} for "${name}", and an earlier one has ${settled}.`;
      this.#found.error('conflicting-merge-strategy', message, {
        span,
        hint: 'State the strategy in the first file that sets it.',
      });
    }
    this.#strategies.set(name, strategy);
    return strategy;
  }

  #stated(file: EnvironmentFile, key: string): Strategy | undefined {
    const section = file.parameter_merge_strategies?.value;
    const entry = section?.kind === 'map' ? section.entries.get(key) : undefined;
    if (!entry) return undefined;
    const strategy = STRATEGIES.find((each) => each === contentOf(entry));
    if (!strategy) {
      const hint = `The strategies are ${STRATEGIES.join(', ')}.`;
      this.#found.warn('unknown-merge-strategy', 'This is no merge strategy, and is ignored.', {
        span: entry.value.span,
        hint,
      });
    }
    return strategy;
  }

  #readEncryptedNames(list: Node | undefined): void {
    for (const node of list?.kind === 'list' ? list.items : []) {
      const name = toText(toValue(node));
      this.#encrypted.add(name);
      if (this.root.parameterNames.has(name)) continue;
      const hint = didYouMean(name, this.root.parameterNames);
      this.#found.error('unknown-parameter', `There is no parameter "${name}".`, { span: node.span, hint });
    }
  }
}

function settingsOf(values: Dict): Map<string, Setting> {
  return new Map([...values].map(([name, value]) => [String(name), { value }]));
}

import type { Diagnostic, ReadSource } from '../../document/index.ts';
import type { ValidateOptions } from '../../validate/index.ts';
import type { Check } from './check.ts';
import { type Files, pathOf } from './files.ts';

/** @param roots If given, only the stacks with one of these templates need checking. */
export type Validate = (
  options: ValidateOptions,
  roots?: ReadonlySet<string>,
) => Promise<readonly Diagnostic[]>;

/**
 * Validates stacks. After a keystroke it looks only into the changed template and those that nest it, since a
 * large tree takes too long.
 */
export class StackCheck implements Check {
  findings: readonly Diagnostic[] = [];
  /** What earlier runs found is kept in these two, since a half-typed file hides all that it nests. */
  readonly #read = new Set<string>();
  readonly #owners = new Map<string, Set<string>>();
  #checked = new Set<string>();

  constructor(
    private readonly files: Files,
    private readonly validate: Validate,
  ) {}

  reads(path: string): boolean {
    return this.#read.has(path);
  }

  /** Whether the last run made a stack of this template. */
  hasChecked(path: string): boolean {
    return this.#checked.has(path);
  }

  /** The template and all that nest it, if a stack has been made of it. */
  ownersOf(path: string): ReadonlySet<string> | undefined {
    return this.#owners.get(path);
  }

  async runFor(path: string): Promise<void> {
    const owners = this.#owners.get(path);
    if (!owners) return this.run();
    const isCovered = ({ span }: Diagnostic): boolean => owners.has(pathOf(span?.source.name ?? ''));
    const enters = (templates: readonly string[]): boolean => owners.has(pathOf(templates.at(-1) ?? ''));
    const found = await this.validate({ read: this.#readFile, enters }, owners);
    this.findings = [...this.findings.filter((each) => !isCovered(each)), ...found.filter(isCovered)];
  }

  async run(): Promise<void> {
    const checked = new Set<string>();
    const enters = (templates: readonly string[]): boolean => {
      const paths = templates.map(pathOf);
      const own = paths.at(-1) ?? '';
      checked.add(own);
      this.#owners.set(own, new Set([...(this.#owners.get(own) ?? []), ...paths]));
      return true;
    };
    this.findings = await this.validate({ read: this.#readFile, enters });
    this.#checked = checked;
  }

  readonly #readFile: ReadSource = (path, name, wantedAt) => {
    this.#read.add(path);
    return this.files.read(path, name, wantedAt);
  };
}

import { type Diagnostic, Diagnostics } from '../../document/index.ts';
import {
  type Project,
  type ProjectStack,
  readProject,
  validateStack,
  validateTargets,
} from '../../project/index.ts';
import type { ValidateOptions } from '../../validate/index.ts';
import type { Files } from './files.ts';
import { StackCheck } from './stack-check.ts';

/** A `hearth.yaml`. While it has a mistake, its stacks stay as they last were. */
export class OpenProject {
  readonly check: StackCheck;
  #project: Project | undefined;

  constructor(
    readonly path: string,
    files: Files,
  ) {
    this.check = new StackCheck(files, (options, roots) => this.#validate(options, roots));
    this.#project = new Diagnostics().attempt(() => readProject(path, files.read));
  }

  /** Each stack, once for each target. */
  get stacks(): ProjectStack[] {
    return this.#project?.targets.flatMap(({ stacks }) => stacks) ?? [];
  }

  /** The stacks that have the file as their template, as a nested one, or as an environment. */
  stacksUsing(path: string): ProjectStack[] {
    const owners = this.check.ownersOf(path);
    return this.stacks.filter(
      ({ template, environments }) =>
        template === path || owners?.has(template) || environments.includes(path),
    );
  }

  /** The environments that apply to a file. A template that only a registry names gets the first stack's that has any. */
  environmentsOf(path: string): readonly string[] {
    const users = this.stacksUsing(path);
    const stacks = users.length === 0 && this.check.reads(path) ? this.stacks : users;
    return stacks.find(({ environments }) => environments.length > 0)?.environments ?? [];
  }

  async #validate(options: ValidateOptions, roots?: ReadonlySet<string>): Promise<readonly Diagnostic[]> {
    const found = new Diagnostics();
    this.#project = found.attempt(() => readProject(this.path, options.read)) ?? this.#project;
    if (!roots)
      return [...found.all, ...(await validateTargets(this.#project?.targets ?? [], undefined, options))];
    for (const stack of this.stacks.filter(({ template }) => roots.has(template))) {
      for (const finding of await validateStack(stack, options)) found.add(finding);
    }
    return found.all;
  }
}

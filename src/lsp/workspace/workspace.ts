import { type Dirent, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { EMPTY_DICT, type Node, type Source } from '../../document/index.ts';
import { type HeatKind, kindByContent, PROJECT_FILE } from '../../project/index.ts';
import { validateEnvironment, validateTemplate } from '../../validate/index.ts';
import { parseLeniently } from '../text/repair.ts';
import type { Check } from './check.ts';
import { Files, foldersAbove, pathOf, statsOf } from './files.ts';
import { OpenModel } from './open-model.ts';
import { OpenProject } from './open-project.ts';
import { StackCheck } from './stack-check.ts';

/** A folder that has one of these may be a reclass model. */
const MODEL_SIGNS = ['reclass-config.yml', 'classes'];
const HEAT_FILE = /\.(?:ya?ml|template|json|env|hot)$/;

/** One of Heat's files or a `hearth.yaml`, with as much of it as can be parsed. */
export interface Document {
  readonly path: string;
  readonly source: Source;
  readonly root: Node | undefined;
}

/** Knows what each file is, and which project or model it belongs to. */
export class Workspace {
  readonly files = new Files();
  /** Those that the editor has open. */
  folders: readonly string[] = [];
  readonly #projects = new Map<string, OpenProject>();
  readonly #models = new Map<string, OpenModel>();
  readonly #loneChecks = new Map<string, StackCheck>();
  readonly #roots = new WeakMap<Source, Node | undefined>();

  document(path: string): Document | undefined {
    const source = this.files.source(path);
    if (!source) return undefined;
    if (!this.#roots.has(source)) this.#roots.set(source, parseLeniently(source));
    return { path, source, root: this.#roots.get(source) };
  }

  kindOf(path: string): HeatKind | undefined {
    const project = this.projectOf(path);
    if (project?.stacks.some(({ environments }) => environments.includes(path))) return 'environment';
    if (project?.stacksUsing(path).length) return 'template';
    return kindByContent(path, this.files.source(path)?.text ?? '');
  }

  /** The nearest `hearth.yaml`, or else one that names the file from another folder. */
  projectOf(path: string): OpenProject | undefined {
    const exists = (file: string): boolean => this.files.open.has(file) || statsOf(file) !== undefined;
    const file = foldersAbove(path)
      .map((folder) => join(folder, PROJECT_FILE))
      .find(exists);
    if (file === undefined)
      return [...this.#projects.values()].find((each) => each.check.reads(path) && exists(each.path));
    return kept(this.#projects, file, () => new OpenProject(file, this.files));
  }

  modelOf(path: string): OpenModel | undefined {
    const folders = foldersAbove(path).filter((folder) =>
      MODEL_SIGNS.some((sign) => statsOf(join(folder, sign))),
    );
    return folders
      .map((folder) => kept(this.#models, folder, () => new OpenModel(folder, this.files)))
      .find((model) => model.reads(path));
  }

  /** Forgets the models that do not know a file, so that one which has just been created is found. */
  noteSaved(path: string): void {
    if (this.modelOf(path)) return;
    for (const folder of foldersAbove(path)) this.#models.delete(folder);
  }

  /** The checks that report on a file. Which these are can change once a project's check has run. */
  checksOf(path: string): Check[] {
    const model = this.modelOf(path);
    if (model) return [model];
    const kind = this.kindOf(path);
    const project = this.projectOf(path);
    const ofProject = project && (kind || project.check.reads(path)) ? [project.check] : [];
    const isInProject =
      kind === 'template' ? project?.check.hasChecked(path) : project?.stacksUsing(path).length;
    if (kind === undefined || kind === 'project' || isInProject) return ofProject;
    return [...ofProject, kept(this.#loneChecks, `${kind} ${path}`, () => this.#loneCheck(path, kind))];
  }

  /** Heat's files and the `hearth.yaml` files that may refer to something in a file. */
  filesAround(path: string): string[] {
    const project = this.projectOf(path);
    const folder = this.folders.find((each) => path.startsWith(each + sep));
    const trees = [folder ?? [], project ? dirname(project.path) : []].flat();
    const named = project?.stacks.flatMap(({ template, environments }) => [template, ...environments]) ?? [];
    const found =
      trees.length > 0 ? trees.flatMap((tree) => filesIn(tree, true)) : filesIn(dirname(path), false);
    return [
      ...new Set([...this.files.open.keys(), ...named, ...(project?.check.ownersOf(path) ?? []), ...found]),
    ];
  }

  #loneCheck(path: string, kind: 'template' | 'environment'): StackCheck {
    return new StackCheck(this.files, async (options) => {
      if (kind === 'environment') return validateEnvironment(path, options);
      const environments = this.projectOf(path)?.environmentsOf(path) ?? [];
      const found = await validateTemplate({ template: path, environments, parameters: EMPTY_DICT }, options);
      // The environments are written for another root, and the project's check reports on them.
      return found.filter(({ span }) => !environments.includes(pathOf(span?.source.name ?? '')));
    });
  }
}

function kept<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

function filesIn(folder: string, isDeep: boolean): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return isDeep && entry.name !== 'node_modules' ? filesIn(path, true) : [];
    return entry.isFile() && HEAT_FILE.test(entry.name) ? [path] : [];
  });
}

/** What a folder holds, less what is hidden. One that cannot be listed holds nothing. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  } catch {
    return [];
  }
}

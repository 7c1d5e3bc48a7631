import { basename, dirname, extname, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Diagnostics, filesBelow, readSource } from '../../document/index.ts';
import { isStackName } from '../../state/index.ts';
import { gatherEnvironments, gatherInputs } from '../../template/index.ts';
import { type HeatKind, kindByContent } from '../kinds.ts';

export type TargetName = 'staging' | 'production';

export interface FoundEnvironment {
  readonly path: string;
  /** Absent if it is for every target. */
  readonly target: TargetName | undefined;
}

export interface FoundStack {
  readonly key: string;
  readonly template: string;
  readonly environments: readonly FoundEnvironment[];
}

/** Every path starts from the folder that was searched. */
export interface Survey {
  readonly stacks: readonly FoundStack[];
  /** The environments whose names do not say which stack and target they are for. */
  readonly unplaced: readonly string[];
}

const CANDIDATE = /\.(ya?ml|json|template|hot|env)$/;
/** A file with such a name is called after its folder. */
const GENERIC_NAME = /^(main|template|stack|heat|hot)$/;
/** These words in an environment's path say nothing of what it is for. */
const FILLER = /^(env(ironment)?s?|param(eter)?s?|resource|registry|common|defaults?|heat|templates?)$/;
const TARGET_WORDS = new Map<string, TargetName>([
  ['staging', 'staging'],
  ['stage', 'staging'],
  ['production', 'production'],
  ['prod', 'production'],
]);

/** Finds a stack for each template in and below `folder` that no other file there nests. */
export async function surveyFolder(folder: string): Promise<Survey> {
  const files = filesBelow(folder, CANDIDATE).map((path) => ({ path, kind: kindOf(path) }));
  const pathsOf = (wanted: HeatKind): string[] =>
    files.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const roots = await rootsAmong(pathsOf('template'), pathsOf('environment'));
  const environments = pathsOf('environment').map((path) => relative(folder, path));

  const keys = new Set<string>();
  const stacks = roots.map((path) => {
    const key = unusedKey(keyFor(path), keys);
    keys.add(key);
    const template = relative(folder, path);
    const own = environments.flatMap((each) => placed(each, template, key, roots.length === 1) ?? []);
    return { key, template, environments: own };
  });
  const used = new Set(stacks.flatMap((stack) => stack.environments.map(({ path }) => path)));
  return { stacks, unplaced: environments.filter((path) => !used.has(path)) };
}

function kindOf(path: string): HeatKind | undefined {
  const source = new Diagnostics().attempt(() => readSource(path));
  return source && kindByContent(path, source.text);
}

/** The files' mistakes are left for "hearth validate" to report. */
async function rootsAmong(templates: readonly string[], environments: readonly string[]): Promise<string[]> {
  const options = { found: new Diagnostics() };
  const nested = new Set((await gatherEnvironments(environments, undefined, options)).files.keys());
  for (const template of templates) {
    if (nested.has(pathToFileURL(template).href)) continue;
    const inputs = await gatherInputs({ template, environments: [], parameters: new Map() }, options);
    for (const url of inputs.files.keys()) if (url !== inputs.template) nested.add(url);
  }
  return templates.filter((path) => !nested.has(pathToFileURL(path).href));
}

function keyFor(path: string): string {
  const stem = basename(path, extname(path));
  const name = (GENERIC_NAME.test(stem) ? basename(dirname(path)) : stem).replace(/[^\w.-]+/g, '-');
  return isStackName(name) ? name : ['stack', ...wordsOf(name)].join('-');
}

function unusedKey(wanted: string, taken: ReadonlySet<string>): string {
  let key = wanted;
  for (let number = 2; taken.has(key); number++) key = `${wanted}-${number}`;
  return key;
}

/**
 * An environment belongs to a stack if its path names that stack, perhaps a target, and nothing else, as
 * `env/web-prod.yaml` does. The only stack need not be named. A wrong guess would deploy the wrong values.
 */
function placed(path: string, template: string, key: string, isOnly: boolean): FoundEnvironment | undefined {
  const words = wordsOf(path.replace(CANDIDATE, ''));
  if (!isOnly && !wordsOf(key).every((word) => words.includes(word))) return undefined;
  const own = [...wordsOf(key), ...wordsOf(template.replace(CANDIDATE, ''))];
  const [first, ...rest] = words.filter((word) => !own.includes(word) && !FILLER.test(word));
  if (first === undefined) return { path, target: undefined };
  const target = TARGET_WORDS.get(first);
  return target && rest.length === 0 ? { path, target } : undefined;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

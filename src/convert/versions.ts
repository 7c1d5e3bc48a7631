import { fail, toText } from '../document/index.ts';
import { DIALECTS, type Dialect, isRemoved } from '../template/index.ts';
import { dataOf, itemsIn, pairsIn, type Tree } from './text/tree.ts';

/** Oldest first. */
export const HOT_VERSIONS = DIALECTS.filter(({ family }) => family === 'hot');

/** The first HOT version also has CloudFormation's functions. It is chosen only for a template that needs them. */
export const [MIXED_HOT, FIRST_PURE_HOT] = HOT_VERSIONS as [Dialect, Dialect];

export interface Origin {
  readonly dialect: Dialect;
  /** The file declares no version, because it is meant to be merged into a template that does. */
  readonly isFragment: boolean;
}

export function hasFunction(dialect: Dialect, name: string): boolean {
  const meaning = dialect.functions.get(name);
  return meaning !== undefined && !isRemoved(meaning);
}

export function hotVersion(name: string): Dialect {
  const names = HOT_VERSIONS.map(({ version, release }) => (release ? `${version} (${release})` : version));
  return (
    HOT_VERSIONS.find(({ version, release }) => version === name || release === name) ??
    fail('unknown-version', `There is no HOT version "${name}".`, { hint: `Use one of ${names.join(', ')}.` })
  );
}

export function originOf(root: Tree): Origin {
  const sections = pairsIn(root);
  const given = DIALECTS.find(({ versionKey }) => sections.has(versionKey))?.versionKey;
  const version = sections.get(given ?? '')?.value;
  if (!version) return { dialect: fragmentDialect(root), isFragment: true };
  const name = toText(dataOf(version));
  const dialect =
    DIALECTS.find((each) => each.versionKey === given && [each.version, each.release].includes(name)) ??
    fail('unknown-version', `There is no ${given} "${name}".`, { span: version.span });
  return { dialect, isFragment: false };
}

/** Guesses a fragment's dialect: the newest of its format that has all the functions that it calls. */
function fragmentDialect(root: Tree): Dialect {
  const names = [...pairsIn(root).keys()];
  const isHot = names.some((name) => /^(?:description|parameters|resources|outputs)$/.test(name));
  const isCfn = names.some((name) =>
    /^(?:Description|Parameters|Resources|Outputs|Mappings|Conditions)$/.test(name),
  );
  if (!isHot && !isCfn && !names.includes('__include__')) {
    fail(
      'not-a-template',
      'This is neither a template nor a fragment of one: it has none of their sections.',
      {
        span: root.span,
        concealed: true,
      },
    );
  }
  const family = isHot && !isCfn ? 'hot' : 'cfn';
  const calls = [...loneKeys(root, new Set())];
  const fits = (dialect: Dialect): boolean => !calls.some((name) => isRemoved(dialect.functions.get(name)));
  return DIALECTS.findLast((dialect) => dialect.family === family && fits(dialect)) ?? MIXED_HOT;
}

/** Collects the keys of single-entry maps, which may be the names of functions. */
function loneKeys(tree: Tree, keys: Set<string>): Set<string> {
  const pairs = pairsIn(tree);
  if (pairs.size === 1) for (const name of pairs.keys()) keys.add(name);
  for (const inner of itemsIn(tree) ?? [...pairs.values()].map(({ value }) => value)) loneKeys(inner, keys);
  return keys;
}

/** The versions to try, the best first. */
export function targetsFor(
  root: Tree,
  { dialect, isFragment }: Origin,
  wanted: Dialect | undefined,
): Dialect[] {
  const isOlder = (target: Dialect): boolean => dialect.family === 'hot' && target.version < dialect.version;
  if (wanted && isOlder(wanted) && !isFragment) {
    fail('older-version', `This is HOT ${dialect.version}, and cannot be taken back to ${wanted.version}.`, {
      span: pairsIn(root).get(dialect.versionKey)?.value.span,
    });
  }
  if (wanted) return [isOlder(wanted) ? dialect : wanted];
  const isPure = ![...loneKeys(root, new Set())].some((name) => name === 'Ref' || name.startsWith('Fn::'));
  if (dialect.family === 'hot' && isPure) return [dialect];
  const pure = HOT_VERSIONS.slice(HOT_VERSIONS.indexOf(FIRST_PURE_HOT));
  return [...pure, MIXED_HOT].filter((target) => !isOlder(target));
}

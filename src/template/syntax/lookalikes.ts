import { type Diagnostics, type MapNode, nearest } from '../../document/index.ts';
import { DIALECTS, type Dialect, isRemoved, upgradeHint } from '../dialects.ts';

const EVERY_FUNCTION = new Set(DIALECTS.flatMap(({ functions }) => [...functions.keys()]));

/**
 * Matches keys that look like a function's name. Names such as `filter` and `if` are too common as ordinary
 * keys.
 */
const FUNCTION_LIKE = /^(?:Fn::|(?:get|str|list|map|make)[_-])/i;

/** For a function that only one family has, what does its work in the other. */
const COUNTERPARTS = new Map([
  ['get_param', 'Ref'],
  ['get_resource', 'Ref'],
  ['get_attr', 'Fn::GetAtt'],
  ['list_join', 'Fn::Join'],
  ['str_replace', 'Fn::Replace'],
  ['str_split', 'Fn::Split'],
  ['resource_facade', 'Fn::ResourceFacade'],
  ['Fn::GetAtt', 'get_attr'],
  ['Fn::FindInMap', 'get_param with a path into a json parameter'],
]);

/** Warns of a map that Heat leaves as data, though it was probably meant to be a function. */
export function warnOfLookalike(map: MapNode, dialect: Dialect, found: Diagnostics): void {
  for (const [key, { keySpan: span }] of map.entries) {
    const name = String(key);
    if (map.entries.size === 1) {
      const hint = hintFor(name, dialect);
      const message = `Version ${dialect.version} has no function ${name}, so this is left as data.`;
      if (hint) found.warn('unknown-function', message, { span, hint });
    } else if (FUNCTION_LIKE.test(name) && dialect.functions.has(name)) {
      found.warn('function-with-siblings', `${name} is not the only key of its map, so it is left as data.`, {
        span,
        hint: 'Check the indentation of the keys beside it.',
      });
    }
  }
}

function hintFor(name: string, dialect: Dialect): string | undefined {
  if (EVERY_FUNCTION.has(name)) {
    const otherFamily = dialect.family === 'hot' ? 'CloudFormation' : 'HOT';
    const counterpart = COUNTERPARTS.get(name);
    return (
      upgradeHint(dialect, (other) => other.functions.has(name)) ??
      `It belongs to ${otherFamily} templates.${counterpart ? ` Here, write ${counterpart}.` : ''}`
    );
  }
  if (!name.includes('_') && !FUNCTION_LIKE.test(name)) return undefined;
  const usable = [...dialect.functions].filter(
    ([other, meaning]) => FUNCTION_LIKE.test(other) && !isRemoved(meaning),
  );
  const intended = nearest(
    name,
    usable.map(([other]) => other),
  );
  if (intended) return `Did you mean "${intended}"?`;
  return name.startsWith('Fn::') && !dialect.conditionFunctions.has(name)
    ? 'Heat has only some of the functions of CloudFormation.'
    : undefined;
}

import fc from 'fast-check';

const word = fc.constantFrom(
  'a',
  'b',
  'a,b',
  '',
  ',',
  '1',
  'p',
  'r',
  'md5',
  '$.data',
  '["a"]',
  'keys',
  '__proto__',
);
const scalar = fc.oneof({ arbitrary: word, weight: 4 }, fc.constantFrom(null, true, false, 0, 1, -1, 1.5));

export const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('json'), { maxLength: 3 }),
    fc.dictionary(word, tie('json'), { maxKeys: 2 }),
  ),
}));

const call = (name: string, args: fc.Arbitrary<unknown>) => args.map((value) => ({ [name]: value }));

/** Calls of the latest HOT version that mostly have the right shape, over a parameter `p` and a resource `r`. */
export const { expression } = fc.letrec((tie) => {
  const any = tie('expression');
  const list = fc.oneof({ arbitrary: fc.array(any, { maxLength: 3 }), weight: 3 }, any);
  const map = fc.oneof({ arbitrary: fc.dictionary(word, any, { maxKeys: 2 }), weight: 3 }, any);
  const text = fc.oneof({ arbitrary: word, weight: 2 }, any);
  const leaf = fc.oneof(word, scalar, fc.constantFrom({ get_resource: 'r' }, { get_attr: ['r', 'x'] }));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      leaf,
      leaf,
      fc.array(any, { maxLength: 3 }),
      call('get_attr', fc.tuple(fc.constant('r'), fc.constant('x'), any)),
      call('get_param', fc.tuple(fc.constant('p'), any)),
      call('list_join', fc.tuple(text, list)),
      call('str_split', fc.tuple(text, text)),
      call('str_replace', fc.record({ template: text, params: map })),
      call(
        'repeat',
        fc.record({ template: any, for_each: fc.record({ a: list }), permutations: fc.boolean() }),
      ),
      call('map_merge', fc.array(map, { maxLength: 2 })),
      call('map_replace', fc.tuple(map, fc.record({ keys: map, values: map }))),
      call('list_concat', fc.array(list, { maxLength: 2 })),
      call('list_concat_unique', fc.array(list, { maxLength: 2 })),
      call('filter', fc.tuple(list, list)),
      call('contains', fc.tuple(any, list)),
      call('digest', fc.tuple(fc.constant('md5'), text)),
      call('make_url', fc.record({ host: text, query: map })),
      call('yaql', fc.record({ expression: text, data: any })),
      call('if', fc.tuple(fc.boolean(), any)),
    ),
  };
});

const KEYS =
  `get_param get_attr get_resource get_file resource_facade list_join str_replace str_replace_strict str_split repeat
  digest map_merge map_replace yaql if filter make_url list_concat list_concat_unique contains equals not and or Ref Fn::GetAtt
  Fn::Select Fn::Join Fn::Split Fn::Replace Fn::Base64 Fn::MemberListToMap Fn::FindInMap Fn::If Fn::Not Fn::Equals template params
  for_each expression data port query type default constraints range length modulo min step offset allowed_values allowed_pattern
  properties depends_on condition value hooks resources p r constructor toString`.split(/\s+/);

/** Data made of the language's own words, in any shape. */
export const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(scalar, fc.constantFrom('string', 'json', 'number', 'merge', 'x.yaml', '*', '[')),
    fc.array(tie('junk'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie('junk'), { minKeys: 1, maxKeys: 1 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie('junk'), { maxKeys: 3 }),
  ),
}));

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cfn, convert, dataIn, GetAtt, Ref, Select } from './support.ts';

const BEFORE = `# Café ☕
HeatTemplateFormatVersion: '2012-12-12'  # the only one
Parameters:
    Name: &name
        Type: String

        AllowedPattern: "[a-z]+"  # no digits
    Alias: *name
Resources:
    server:
        Type : OS::Nova::Server
        Properties:
            name: &label { "Ref": Name }
            description: *label
            user_data:
                Fn::Base64:
                    Fn::Replace:
                    - $name: {Ref: Alias}  # from above
                    - |
                        #!/bin/sh

                        echo $name
Outputs:
    address:
        Value:
            Fn::Select:
            - 0  # the first
            - {'Fn::Select': [private, 'Fn::GetAtt': [server, networks]]}
# The end.
`;

const AFTER = `# Café ☕
heat_template_version: 2014-10-16  # the only one
parameters:
    Name: &name
        type: string
        constraints:
            - allowed_pattern: "[a-z]+"  # no digits
    Alias: *name
resources:
    server:
        type : OS::Nova::Server
        properties:
            name: &label { get_param: Name }
            description: *label
            user_data:
                str_replace:
                    params:
                        $name: {get_param: Alias}  # from above
                    template: |
                        #!/bin/sh

                        echo $name
outputs:
    address:
        value:
            # the first
            get_attr: [server, networks, private, 0]
# The end.
`;

describe('the text', () => {
  test.each(['\n', '\r\n'])('keeps comments, order, anchors, block scalars and %j', (newline) => {
    const [before, after] = [BEFORE, AFTER].map((text) => text.replaceAll('\n', newline)) as [string, string];
    expect(convert(before).text).toBe(after);
    expect(convert(after).changed).toBe(false);
  });

  test('may start with a byte order mark, and end with no line break', () => {
    expect(convert(`\ufeff${BEFORE.trimEnd()}`).text).toBe(AFTER.trimEnd());
  });

  test('may be indented too little, as PyYAML allows', () => {
    const text =
      'Parameters:\n  A: {Type: String}\nOutputs:\n  o:\n    Value: [ "a\n  b", -,\n  {Ref: A}]#c\n';
    expect(convert(text).text).toBe(
      'parameters:\n  A: {type: string}\noutputs:\n  o:\n    value: [ "a\n  b", -,\n  {get_param: A}]#c\n',
    );
  });

  test('spells out an alias that conversion makes differ from its anchor', () => {
    const text = 'Parameters:\n  A: {Type: Json, Default: &a {Ref: A}}\nOutputs:\n  o: {Value: *a}\n';
    expect(convert(text).text).toBe(
      'parameters:\n  A: {type: json, default: &a {Ref: A}}\noutputs:\n  o: {value: {get_param: A}}\n',
    );
  });

  test('moves an anchor whose place has gone to its next use', () => {
    const text =
      'Outputs:\n  a: {Value: {"Fn::Select": [0, &all [x, y]]}}\n  b: {Value: *all}\n  c: {Value: *all}\n';
    expect(convert(text).text).toBe(
      'outputs:\n  a: {value: x}\n  b: {value: &all [x, y]}\n  c: {value: *all}\n',
    );
  });

  test('joins constraints that come through a merge key', () => {
    const text =
      'Parameters:\n  A: &a {Type: String, MinLength: 1}\n  B: {<<: *a, MaxLength: 9}\n  C: {<<: *a, Default: c}\n';
    const { data, text: converted } = convert(text);
    expect(data.parameters.B).toEqual({ type: 'string', constraints: [{ length: { min: 1, max: 9 } }] });
    expect(converted).toContain('C: {<<: *a, default: c}');
  });

  test('is laid out afresh, with a warning, if editing it would change a value', () => {
    const text =
      'Mappings:\n  M: {a: {b: c}} # kept\nParameters:\n  A:\n    Type: String\n    Default: |\n      no line break';
    const converted = convert(text);
    expect(converted.warnings).toEqual(['reformatted']);
    expect(converted.data.parameters.A.default).toBe('no line break');
    expect(converted.text).toContain('# kept');
  });
});

describe('JSON', () => {
  const json =
    '{\n\t"Parameters":{"A":{"Type":"Number","Default":1e3}},\n\t"Outputs":{"o":{"Value":["yes","é\\n",{"Ref":"A"}]}}\n}\n';

  test('becomes YAML', () => {
    expect(convert(json).text).toBe(
      'parameters:\n  A:\n    type: number\n    default: 1000.0\noutputs:\n  o:\n    value:\n      - \'yes\'\n      - "é\\n"\n      - {get_param: A}\n',
    );
  });

  test('keeps its own layout on request', () => {
    expect(convert(json, { keepsJson: () => true }).text).toBe(
      '{\n\t"parameters":{"A":{"type":"number","default":1e3}},\n\t"outputs":{"o":{"value":["yes","é\\n",{"get_param":"A"}]}}\n}\n',
    );
  });
});

const word = fc.constantFrom('a', 'b, c', 'two\nlines\n', 'yes', 'x: y', 'é #1', '');
const { value } = fc.letrec<{ text: unknown; value: unknown }>((tie) => ({
  text: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.constantFrom(Ref('Name'), Ref('AWS::StackId'), Select(0, Select('n', GetAtt('server', 'networks')))),
    fc.constant({ 'Fn::FindInMap': ['Sizes', 'small', 'Disk'] }),
    tie('text').map((inner) => ({ 'Fn::Base64': inner })),
    fc.array(tie('text'), { maxLength: 2 }).map((items) => ({ 'Fn::Join': [',', items] })),
    fc.tuple(tie('text'), word).map(([$a, template]) => ({ 'Fn::Replace': [{ $a }, template] })),
  ),
  value: fc.oneof(
    { maxDepth: 3 },
    tie('text'),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.record({ k: tie('value'), l: tie('value') }),
    fc.tuple(fc.nat(1), tie('value'), tie('value')).map(([index, ...items]) => Select(index, items)),
  ),
}));

/** Writes data as YAML, with every choice of layout left to chance and numbered comments all over. */
function scatter(data: unknown, random: Iterator<number>) {
  const roll = (sides: number) => random.next().value % sides;
  let comments = 0;
  const comment = () => (roll(4) === 0 ? ` # c${comments++}.` : '');
  const gap = (indent: string) => (roll(5) === 0 ? `${comment()}\n${indent} ` : ' ');
  const entriesOf = (each: object) =>
    Object.entries(each).map(([key, item]) => [Array.isArray(each) ? '' : key, item]);
  const flow = (each: unknown, indent: string): string => {
    if (typeof each !== 'object' || each === null) return JSON.stringify(each);
    const parts = entriesOf(each).map(
      ([key, item]) => gap(indent) + (key && `"${key}": `) + flow(item, indent),
    );
    return Array.isArray(each) ? `[${parts.join()}${gap(indent)}]` : `{${parts.join()}${gap(indent)}}`;
  };
  const block = (each: object, indent: string): string =>
    entriesOf(each)
      .map(
        ([key, item]) =>
          `${roll(6) === 0 ? `${comment()}\n` : ''}${indent}${key ? `${key}:` : '-'}${after(item, indent, key)}`,
      )
      .join('\n');
  const after = (each: unknown, indent: string, key: string): string => {
    const inner = indent + ' '.repeat(1 + roll(5));
    if (each === 'two\nlines\n' && roll(2)) return ` |${comment()}\n${inner} two\n${inner} lines`;
    if (each === 'b, c') return ` b, c${comment()}`;
    if (typeof each !== 'object' || Object.keys(each ?? {}).length === 0 || roll(4) === 0) {
      return gap(indent) + flow(each, indent) + comment();
    }
    const isIndentless = key !== '' && Array.isArray(each) && roll(2) === 0;
    return `${comment()}\n${block(each as object, isIndentless ? indent : inner)}`;
  };
  return `${block(data as object, '')}\n`;
}

test('any layout gives the same data, keeps every comment once, and converts to itself', () => {
  const property = fc.property(value, fc.infiniteStream(fc.nat()), fc.boolean(), (Value, random, isCrlf) => {
    const template = cfn({
      Mappings: { Sizes: { small: { Disk: '10' } } },
      Parameters: { Name: { MinLength: 1, Type: 'String', AllowedValues: ['a', 'b, c'], MaxLength: 9 } },
      Resources: { server: { Type: 'OS::Nova::Server' } },
      Outputs: { out: { Value } },
    });
    const scattered = scatter(template, random);
    const text = isCrlf ? scattered.replaceAll('\n', '\r\n') : scattered;
    expect(dataIn(text)).toEqual(template);

    const converted = convert(text);
    expect(converted.warnings).toEqual([]);
    expect(converted.data).toEqual(convert(template).data);
    expect(converted.text.match(/# c\d+\./g)?.sort()).toEqual(text.match(/# c\d+\./g)?.sort());
    expect(/[^\r]\n/.test(converted.text)).toBe(!isCrlf);
    expect(convert(converted.text).changed).toBe(false);
  });
  fc.assert(property, { seed: 6, numRuns: Number(process.env.RUNS ?? 100) });
});

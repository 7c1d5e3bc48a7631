import { randomInt } from 'node:crypto';
import { defineResource, oneOf, type Props, p, range } from '../kit/index.ts';

const LOWERCASE = 'abcdefghijklmnopqrstuvwxyz';
const UPPERCASE = LOWERCASE.toUpperCase();
const DIGITS = '0123456789';

const CLASSES: Readonly<Record<string, string>> = {
  lettersdigits: LOWERCASE + UPPERCASE + DIGITS,
  letters: LOWERCASE + UPPERCASE,
  lowercase: LOWERCASE,
  uppercase: UPPERCASE,
  digits: DIGITS,
  hexdigits: `${DIGITS}ABCDEF`,
  octdigits: '01234567',
};

const knownClass = oneOf(...Object.keys(CLASSES));
const min = p.integer({ default: 1, constraints: [range(1, 512)] });

const properties = {
  length: p.integer({ default: 32, constraints: [range(1, 512)] }),
  sequence: p.string({ doc: 'The old way to name one class.', support: 'hidden', constraints: [knownClass] }),
  character_classes: p.listOf(
    p.record({ class: p.string({ default: 'lettersdigits', constraints: [knownClass] }), min }),
    {
      doc: 'Set it to [] to draw from character_sequences alone.',
      default: [{ class: 'lettersdigits', min: 1 }],
    },
  ),
  character_sequences: p.listOf(p.record({ sequence: p.string({ required: true }), min })),
  salt: p.string({ doc: 'Change it to get a new string.' }),
};

export const randomString = defineResource({
  type: 'OS::Heat::RandomString',
  doc: 'A random string, such as a password, that is generated once and kept.',
  properties,

  check(props, report, given) {
    if (given('sequence') && given('character_classes')) {
      report(['sequence'], 'Give either "sequence" or "character_classes".', 'Keep "character_classes".');
    }
    const alphabets = alphabetsOf(props);
    if (alphabets.length === 0 || alphabets.some(({ characters }) => characters.length === 0)) {
      const key = alphabets.length === 0 ? 'character_classes' : 'character_sequences';
      report([key], `"${key}" gives no characters to draw from.`);
    }
    const needed = alphabets.reduce((sum, { min }) => sum + min, 0);
    if (needed > props.length) {
      report(
        ['length'],
        `"length" must be at least ${needed}, the sum of the "min" of every class and sequence.`,
      );
    }
  },

  prepare: (_context, props) => generate(alphabetsOf(props), props.length),
  attributes: {
    value: { type: 'string', secret: true, stored: ({ data }) => data },
  },

  naming: { reference: ({ data }) => data, secretReference: true },
  secrets: { generatesSecret: () => true, importSecret: (secret) => secret },
  adoption: { adopt: (_context, _self, { attributes }) => ({ data: attributes.value }) },
});

interface Alphabet {
  readonly characters: readonly string[];
  readonly min: number;
}

function alphabetsOf(props: Props<typeof properties>): Alphabet[] {
  const classes = props.sequence ? [{ class: props.sequence, min: 1 }] : props.character_classes;
  return [
    // A class that is not known yet stands for itself, so that it does not look empty.
    ...classes.map(({ class: name, min }) => ({ characters: [...(CLASSES[name] ?? name)], min })),
    ...(props.character_sequences ?? []).map(({ sequence, min }) => ({ characters: [...sequence], min })),
  ];
}

function generate(alphabets: readonly Alphabet[], length: number): string {
  const everything = [...new Set(alphabets.flatMap(({ characters }) => characters))];
  const drawn = alphabets.flatMap(({ characters, min }) => draw(characters, min));
  drawn.push(...draw(everything, length - drawn.length));

  const shuffled: string[] = [];
  for (const character of drawn) shuffled.splice(randomInt(shuffled.length + 1), 0, character);
  return shuffled.join('');
}

function draw(characters: readonly string[], count: number): string[] {
  return Array.from({ length: count }, () => characters[randomInt(characters.length)] ?? '');
}

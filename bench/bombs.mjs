// Small templates that ask for endless work, each with the error that must refuse it.

const numbered = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const items = (count) => `[${numbered(count, (index) => `i${index}`)}]`;
const wrapped = (times, core, wrap) => numbered(times, String).reduce(wrap, core);
const value = (expression) => `resources:\n  r: {type: OS::Heat::Value, properties: {value: ${expression}}}`;
const yaql = (expression) => value(`{yaql: {expression: "${expression}"}}`);
const tenOf = (type) => `resources: {${numbered(10, (index) => `r${index}: {type: ${type}}`)}}`;

const REPEATS = wrapped(9, 'x', (inner) => `{repeat: {template: ${inner}, for_each: {N: ${items(10)}}}}`);

export const BOMBS = [
  {
    name: 'aliases of aliases',
    code: 'too-large',
    template: value(`[&a0 x, ${numbered(30, (n) => `&a${n + 1} [${numbered(10, () => `*a${n}`)}]`)}]`),
  },
  {
    name: 'merge keys of merge keys',
    code: 'too-large',
    template: value(`[&a0 {k: x}, ${numbered(40, (n) => `&a${n + 1} {l: {<<: *a${n}}, r: {<<: *a${n}}}`)}]`),
  },
  { name: 'nine nested repeats', code: 'too-large', template: value(REPEATS) },
  { name: 'nested repeats in an output', code: 'too-large', template: `outputs: {o: {value: ${REPEATS}}}` },
  {
    name: 'nested repeats in 300 resources',
    code: 'too-large',
    template: `${value(`&bomb ${REPEATS}`)}\n${numbered(299, (n) => `  r${n}: {type: OS::Heat::Value, properties: {value: *bomb}}\n`).join('')}`,
  },
  {
    name: 'a repeat over 400 lists',
    code: 'too-large',
    template: value(`{repeat: {template: x, for_each: {${numbered(400, (n) => `k${n}: ${items(10)}`)}}}}`),
  },
  {
    name: 'nested replacements',
    code: 'too-large',
    template: value(
      wrapped(12, 'x', (inner) => `{str_replace: {template: xxxxxxxxxx, params: {x: ${inner}}}}`),
    ),
  },
  { name: 'lists 100,000 deep', code: 'too-deep', template: value('['.repeat(1e5) + ']'.repeat(1e5)) },
  {
    name: 'maps 2,000 deep, by indentation',
    code: 'too-deep',
    template: `description:\n${numbered(2000, (n) => `${' '.repeat(n + 1)}k:\n`).join('')}`,
  },
  { name: 'a template that nests itself ten times', code: 'too-deep', template: tenOf('main.yaml') },
  {
    name: 'ten levels of ten nested templates',
    code: 'too-many-resources',
    template: tenOf('0.yaml'),
    others: Object.fromEntries(
      numbered(10, (n) => [`${n}.yaml`, tenOf(n < 9 ? `${n + 1}.yaml` : 'OS::Heat::None')]),
    ),
  },
  {
    name: 'a group of a billion',
    code: 'invalid-properties',
    template: `resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 1000000000, resource_def: {type: OS::Heat::None}}}}`,
  },
  { name: 'YAQL: an endless sequence', code: 'yaql-limit', template: yaql('sequence().sum()') },
  {
    name: 'YAQL: loops in loops',
    code: 'yaql-limit',
    template: yaql(wrapped(6, '1', (inner) => `range(199).select(${inner}).sum()`)),
  },
  { name: 'YAQL: endless recursion', code: 'yaql-limit', template: yaql('def(f, f($) + f($)) -> f(1)') },
  { name: 'YAQL: a huge string', code: 'yaql-limit', template: yaql("'x' * 10000000000") },
  {
    name: 'a pattern that backtracks for ever',
    code: 'bad-parameter',
    template: `parameters: {p: {type: string, default: ${'a'.repeat(200)}, constraints: [{allowed_pattern: '(a+)+\\1b'}]}}`,
  },
];

/** Text by file name. The template to check is `main.yaml`. */
export function filesOf({ template, others = {} }) {
  const bodies = Object.entries({ 'main.yaml': template, ...others });
  return Object.fromEntries(
    bodies.map(([name, body]) => [name, `heat_template_version: 2021-04-16\n${body}\n`]),
  );
}

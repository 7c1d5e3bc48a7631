import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  child,
  EMPTY_DICT,
  isError,
  type Node,
  parseDocument,
  Source,
  type Span,
} from '../../src/document/index.ts';
import { findType } from '../../src/resources/index.ts';
import { gatherInputs, type StackInputs } from '../../src/template/index.ts';
import { checkInputs } from '../../src/validate/index.ts';
import { corpusPath } from '../support/corpus.ts';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { lineOf, ROOT } from './support.ts';

const KINDS = ['property', 'type', 'parameter', 'resource', 'attribute', 'value', 'cycle'] as const;

/** An edit that makes one mistake, and moves no line. */
interface Plant {
  readonly kind: (typeof KINDS)[number];
  readonly span: Span;
  readonly text: string;
  readonly code: string;
  /** The name that the hint must offer. */
  readonly meant?: string;
  /** The resources that it spoils. Mistakes that share one may hide each other. */
  readonly resources: readonly string[];
}

const entriesOf = (node: Node | undefined) => (node?.kind === 'map' ? [...node.entries] : []);
const textOf = (node: Node | undefined) => (node?.kind === 'scalar' ? String(node.value) : '');
const written = ({ source, start, end }: Span) => source.text.slice(start, end);

function misspelling(kind: Plant['kind'], span: Span, name: string, resources: string[]): Plant[] {
  if (name.length < 4 || !written(span).includes(name)) return [];
  const text = written(span).replace(name, `${name.slice(0, -2)}q${name.slice(-2)}`);
  return [{ kind, span, text, code: `unknown-${kind}`, meant: name, resources }];
}

/** The calls in `node` that are sure to be evaluated. */
function callsIn(node: Node | undefined): [string, Node][] {
  if (node?.kind === 'list') return node.items.flatMap(callsIn);
  return entriesOf(node).flatMap(([key, { value }]): [string, Node][] =>
    key === 'if' ? [] : [[String(key), value], ...callsIn(value)],
  );
}

function plantsIn(source: Source): Plant[] {
  const resources = child(parseDocument(source), 'resources');
  const typeOf = (name: string) => {
    const definition = child(resources, name);
    return child(definition, 'condition') ? undefined : findType(textOf(child(definition, 'type')));
  };
  return entriesOf(resources).flatMap(([key, { value: definition }]) => {
    const name = String(key);
    const type = typeOf(name);
    if (!type || type.open?.properties) return [];
    const properties = child(definition, 'properties');
    const plants = misspelling('type', (child(definition, 'type') as Node).span, type.type, [name]);
    for (const [property, { keySpan, value }] of entriesOf(properties)) {
      plants.push(...misspelling('property', keySpan, String(property), [name]));
      if (/^[\w.-]+$/.test(written(value.span)) && type.properties[String(property)]?.type !== 'any') {
        plants.push({ kind: 'value', span: value.span, text: '[[]]', code: 'wrong-type', resources: [name] });
      }
    }
    for (const [call, args] of callsIn(properties)) {
      const target = textOf(args);
      if (call === 'get_param') plants.push(...misspelling('parameter', args.span, target, [name]));
      if (call === 'get_resource') {
        plants.push(...misspelling('resource', args.span, target, [name]));
        plants.push(...cycles(name, target, callsIn(child(child(resources, target), 'properties'))));
      }
      const [read, attribute] = call === 'get_attr' && args.kind === 'list' ? args.items : [];
      if (attribute && typeOf(textOf(read))?.open === undefined && typeOf(textOf(read))) {
        plants.push(...misspelling('attribute', attribute.span, textOf(attribute), [name, textOf(read)]));
      }
    }
    return plants.filter(({ resources }) => resources.every(typeOf));
  });
}

/** Where `reader` reads `target`, points a reference of the target's back at the reader. */
function cycles(reader: string, target: string, calls: [string, Node][]): Plant[] {
  return calls
    .filter(([call, args]) => call === 'get_resource' && args.kind === 'scalar')
    .map(([, { span }]) => ({
      kind: 'cycle',
      span,
      text: reader,
      code: 'dependency-cycle',
      resources: [reader, target],
    }));
}

function errorsWith(inputs: StackInputs, plants: readonly Plant[]) {
  const text = plants
    .toSorted((left, right) => right.span.start - left.span.start)
    .reduce(
      (text, plant) => text.slice(0, plant.span.start) + plant.text + text.slice(plant.span.end),
      inputs.files.get(inputs.template) as string,
    );
  return checkInputs({ ...inputs, files: new Map(inputs.files).set(inputs.template, text) }).filter(isError);
}

function expectFound(inputs: StackInputs, plants: readonly Plant[]) {
  const errors = errorsWith(inputs, plants);
  expect(errors.map(({ code }) => code).sort(), inputs.template).toEqual(
    plants.map(({ code }) => code).sort(),
  );
  for (const { kind, code, span, meant } of plants) {
    const line = span.source.position(span.start).line;
    // Any reference of a cycle is as much at fault as the others, and the error lists them all.
    const error = errors.find(
      (each) =>
        each.code === code &&
        [each, ...(kind === 'cycle' ? (each.related ?? []) : [])].some(
          ({ span }) => lineOf({ ...each, span }) === line,
        ),
    );
    expect(error, `${code} at ${inputs.template}:${line}`).toBeDefined();
    if (meant) expect(error?.hint).toContain(`"${meant}"`);
  }
}

async function validTemplates(paths: readonly string[]) {
  const all = await Promise.all(
    paths.map((template) => gatherInputs({ template, environments: [], parameters: EMPTY_DICT })),
  );
  return all
    .map((inputs) => ({ inputs, plants: plantsIn(new Source('', inputs.files.get(inputs.template) ?? '')) }))
    .filter(({ inputs, plants }) => plants.length > 0 && !checkInputs(inputs).some(isError));
}

function publicTemplates() {
  const folder = corpusPath('heat/templates');
  const lines = readFileSync(`${folder}/verdicts.jsonl`, 'utf8').trim().split('\n');
  return lines
    .map((line) => JSON.parse(line))
    .filter((row) => row.create?.verdict === 'valid' && row.environments.length === 0)
    .map((row) => `${folder}/${row.root}/${row.template}`);
}

describe('mistakes planted in our own template', () =>
  testPlants(() => [`${ROOT}/test/validate/fixtures/site.yaml`]));
describeWithCorpus('mistakes planted in public templates', () => testPlants(publicTemplates));

function testPlants(paths: () => string[]) {
  let loaded: ReturnType<typeof validTemplates> | undefined;
  const templates = () => {
    loaded ??= validTemplates(paths());
    return loaded;
  };

  test.each(KINDS)('%s: one error, on its line', async (kind) => {
    const choices = (await templates()).flatMap(({ inputs, plants }) =>
      plants.filter((plant) => plant.kind === kind).map((plant) => ({ inputs, plant })),
    );
    for (const index of new Set(fc.sample(fc.noBias(fc.nat(choices.length - 1)), { seed: 1, numRuns: 40 }))) {
      const { inputs, plant } = choices[index];
      expectFound(inputs, [plant]);
    }
  });

  test('four together give four errors', async () => {
    let tried = 0;
    for (const { inputs, plants } of await templates()) {
      const shuffles = fc.shuffledSubarray(plants, { minLength: plants.length });
      for (const shuffled of fc.sample(shuffles, { seed: 2, numRuns: 2 })) {
        const chosen: Plant[] = [];
        for (const plant of shuffled) {
          const clashes = (other: Plant) =>
            other.kind === plant.kind || other.resources.some((name) => plant.resources.includes(name));
          if (chosen.length < 4 && !chosen.some(clashes)) chosen.push(plant);
        }
        if (chosen.length < 4) continue;
        expectFound(inputs, chosen);
        tried++;
      }
    }
    expect(tried).toBeGreaterThan(0);
  });
}

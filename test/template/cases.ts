import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Dict, EMPTY_DICT, parseJsonValue, toJson, type Value } from '../../src/document/index.ts';
import type { StackInputs } from '../../src/template/index.ts';
import { corpusPath, hasCorpus } from '../support/corpus.ts';

/** What creating a stack came to, in the terms in which Heat's answers are compared. */
export type Outcome = { stage: string } | { outputs: string; failingOutputs: string[]; parameters?: string };

export interface Case {
  readonly id: string;
  readonly inputs: StackInputs;
  readonly showsParameters: boolean;
  /** Heat's answer is a fault that it has since fixed. */
  readonly isHeatBug: boolean;
  readonly expected: Outcome;
}

export const ROOT_TEMPLATE = 'root template';

const PROJECT = 'test-project';

type FileFilter = (file: string) => boolean;

/** The committed cases and, where the corpus is present, those of its cases that quote other people's templates. */
export function recordedRows(only?: FileFilter): Dict[] {
  const committed = readRows(join(import.meta.dirname, 'cases'), only);
  const ids = new Set(committed.map((row) => row.get('id')));
  const others = hasCorpus ? readRows(corpusPath('heat/cases'), only) : [];
  return [...committed, ...others.filter((row) => !ids.has(row.get('id')))];
}

export function recordedCases(): Case[] {
  return recordedRows().map(toCase);
}

export function readCases(folder: string, only?: FileFilter): Case[] {
  return readRows(folder, only).map(toCase);
}

function readRows(folder: string, only: FileFilter = () => true): Dict[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl') && only(file));
  const lines = files.flatMap((file) => readFileSync(join(folder, file), 'utf8').trim().split('\n'));
  return lines.map((line) => parseJsonValue(line) as Dict);
}

function toCase(row: Dict): Case {
  const environments = ((row.get('environments') ?? []) as string[]).map((text, index) => [
    `env${index}.yaml`,
    text,
  ]);
  const files = [
    [ROOT_TEMPLATE, row.get('template')],
    ...environments,
    ...((row.get('files') ?? []) as Dict),
  ];
  return {
    id: row.get('id') as string,
    inputs: {
      template: ROOT_TEMPLATE,
      environments: environments.map(([name]) => name as string),
      files: new Map(files as [string, string][]),
      parameters: (row.get('parameters') ?? EMPTY_DICT) as Dict,
    },
    showsParameters: row.has('show_parameters'),
    isHeatBug: row.has('heat_bug'),
    expected: expectedOutcome(row.get('expect') as Dict),
  };
}

function expectedOutcome(expect: Dict): Outcome {
  const error = expect.get('error') as Dict | undefined;
  if (error) return { stage: error.get('stage') as string };
  const failing = (expect.get('output_errors') ?? EMPTY_DICT) as Dict;
  return created(
    expect.get('outputs') as Dict,
    [...failing.keys()] as string[],
    expect.get('parameters') as Dict,
  );
}

export function created(
  outputs: Dict,
  failingOutputs: string[],
  parameters?: Dict,
  projectId = PROJECT,
): Outcome {
  return {
    outputs: comparable(outputs, projectId),
    failingOutputs: failingOutputs.toSorted(),
    ...(parameters && { parameters: comparable(parameters, projectId) }),
  };
}

/** As JSON, where `1.0` is not `1`, with generated ids masked. */
function comparable(value: Value, projectId: string): string {
  return toJson(parseJsonValue(toJson(value)), { sortKeys: true })
    .replaceAll(projectId, PROJECT)
    .replace(/\{"\$float": "(-?)inf"\}/g, '$1Infinity')
    .replaceAll('{"$float": "nan"}', 'NaN')
    .replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g, '<uuid>')
    .replace(/(?<=-)[a-z2-7]{12}(?![a-z\d])/g, '<short-id>');
}

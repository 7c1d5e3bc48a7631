import { dirname } from 'node:path';
import { counted, diagnosticData, displayName, Failure, fail } from '../../document/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import {
  type CaseResult,
  findTestFiles,
  readTestFiles,
  runCase,
  type TestFile,
} from '../../testing/index.ts';
import { EXIT } from '../exit.ts';
import type { TestFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { asJunit, type FileResults, refusalAsJunit } from '../output/junit.ts';
import { oneLine, printJson, stdout } from '../output/terminal.ts';
import { remoteFilesFor } from './remote-files.ts';
import { makeFolder, replaceFile } from './sources.ts';

export async function test(paths: readonly string[], flags: TestFlags): Promise<void> {
  if (flags.junit) makeFolder(dirname(flags.junit));
  const files = loadTests(paths, flags);
  const remoteFiles = remoteFilesFor(flags);
  const all: FileResults[] = [];
  for (const { path, cases } of files) {
    const [file, results] = [displayName(path), [] as CaseResult[]];
    if (!flags.json) stdout.line(stdout.paint('bold', oneLine(file)));
    for (const testCase of cases) {
      const result = await runCase(testCase, remoteFiles);
      if (!flags.json) printResult(result);
      results.push(result);
    }
    all.push({ file, results });
  }

  const cases = all.flatMap(({ file, results }) => results.map((result) => resultData(file, result)));
  const failed = cases.filter(({ passed }) => !passed).length;
  if (failed > 0) process.exitCode = EXIT.failure;
  if (flags.junit) replaceFile(flags.junit, asJunit(all));
  if (flags.json) printJson({ passed: cases.length - failed, failed, cases });
  else stdout.line(`\n${counted(cases.length, 'case')}: ${cases.length - failed} passed, ${failed} failed.`);
}

function loadTests(paths: readonly string[], { name, junit }: TestFlags): TestFile[] {
  try {
    loadPluginsFrom(process.env);
    return chooseCases(readTestFiles(findTestFiles(paths.length > 0 ? paths : ['.'])), name);
  } catch (error) {
    // CI would otherwise publish no report, or that of an earlier run.
    if (junit && error instanceof Failure) replaceFile(junit, refusalAsJunit(error.diagnostics));
    throw error;
  }
}

function chooseCases(files: readonly TestFile[], text: string = ''): TestFile[] {
  const chosen = files
    .map((file) => ({
      ...file,
      cases: file.cases.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase())),
    }))
    .filter(({ cases }) => cases.length > 0);
  return chosen.length > 0 ? chosen : fail('no-tests', `No case has "${text}" in its name.`);
}

function printResult({ testCase, failures }: CaseResult): void {
  const verdict = failures.length === 0 ? stdout.paint('green', 'pass') : stdout.paint('red', 'FAIL');
  stdout.line(`  ${verdict}  ${oneLine(testCase.name)}`);
  printDiagnostics(failures);
}

function resultData(file: string, { testCase, failures, seconds }: CaseResult): Record<string, unknown> {
  return {
    file,
    name: testCase.name,
    passed: failures.length === 0,
    seconds,
    diagnostics: failures.map(diagnosticData),
  };
}

import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parseDocument, readSource, toPlain, toValue } from '../../src/document/index.ts';
import { refusal } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'hearth-文書-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content) {
  const path = join(folder, 'şablon.yaml');
  writeFileSync(path, content);
  return path;
}

const YAML = 'name: İstanbul 東京\nscript: |\n  one\n  two\n';
const JSON_TEXT = '{\n"name": "İstanbul 東京",\n"script": "one\\ntwo\\n"\n}\n';

test.each([
  ['YAML', YAML],
  ['YAML with CRLF', YAML.replaceAll('\n', '\r\n')],
  ['YAML with a BOM', `\ufeff${YAML}`],
  ['JSON with both', `\ufeff${JSON_TEXT.replaceAll('\n', '\r\n')}`],
])('%s gives the same value', (_, content) => {
  const value = toValue(parseDocument(readSource(saved(content))));
  expect(toPlain(value)).toEqual({ name: 'İstanbul 東京', script: 'one\ntwo\n' });
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${YAML}`, 'utf16le')],
  ['UTF-16 with no BOM', Buffer.from('a: 1\n', 'utf16le')],
  ['Latin-1', Buffer.from('a: café\n', 'latin1')],
])('%s is refused with the advice to save as UTF-8', (_, content) => {
  expect(refusal(() => parseDocument(readSource(saved(content)))).hint).toContain('as UTF-8');
});

test('a missing file, a folder and a huge file are each named as such', () => {
  const huge = saved('');
  truncateSync(huge, 9 * 2 ** 20);
  expect(refusal(() => readSource(join(folder, 'absent'))).message).toContain('absent: no such file');
  expect(refusal(() => readSource(folder)).message).toContain('directory');
  expect(refusal(() => readSource(huge)).message).toContain('larger than 8 MiB');
});

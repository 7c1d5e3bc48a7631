import { join } from 'node:path';
import { type ConvertOptions, convertFiles } from '../../src/convert/index.ts';
import { Failure, isError, parseDocument, Source, toPlain, toValue } from '../../src/document/index.ts';
import { folderWith } from '../merge/support.ts';

export interface Options extends ConvertOptions {
  /** Other files in the same folder. */
  readonly siblings?: Readonly<Record<string, string>>;
}

// biome-ignore lint/suspicious/noExplicitAny: tests reach into templates of every shape.
export const dataIn = (text: string): any =>
  toPlain(toValue(parseDocument(new Source('text', text), { textKeys: true })));

/** @param template Text as it is, or data. */
export function convert(template: string | object, options: Options = {}) {
  const text = typeof template === 'string' ? template : JSON.stringify(template, null, 1);
  const folder = folderWith({ 'template.yaml': text, ...options.siblings });
  const { conversions, warnings } = convertFiles([join(folder, 'template.yaml')], options);
  const [conversion] = conversions;
  if (!conversion) throw new Error('There was neither a result nor an error');
  return { ...conversion, data: dataIn(conversion.text), warnings: warnings.map(({ code }) => code) };
}

/** Each error that `work` fails with, as `code:line`. */
export function errorsOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return error.diagnostics
      .filter(isError)
      .map(({ code, span }) => `${code}:${span?.source.position(span.start).line}`);
  }
  return [];
}

export const cfn = (sections: object) => ({ AWSTemplateFormatVersion: '2010-09-09', ...sections });
export const Ref = (name: string) => ({ Ref: name });
export const Select = (index: unknown, from: unknown) => ({ 'Fn::Select': [index, from] });
export const GetAtt = (resource: string, attribute: string) => ({ 'Fn::GetAtt': [resource, attribute] });

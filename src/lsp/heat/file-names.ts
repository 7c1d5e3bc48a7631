import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CompletionItemKind } from 'vscode-languageserver';
import { Source } from '../../document/index.ts';
import { entriesOf } from '../workspace/workspace.ts';
import type { Name } from './name.ts';

/** The files and folders that a half-typed path, relative to the file `from`, may go on to. */
export function fileNames(
  from: string,
  typed: string,
  isWanted: (name: string) => boolean = () => true,
): Name[] {
  const written = typed.slice(0, typed.lastIndexOf('/') + 1);
  const folder = resolve(dirname(from), written);
  return entriesOf(folder).flatMap((entry): Name[] => {
    const label = written + entry.name;
    if (entry.isDirectory()) return [{ label: `${label}/`, kind: CompletionItemKind.Folder }];
    const path = resolve(folder, entry.name);
    if (path === from || !isWanted(entry.name)) return [];
    return [
      { label, kind: CompletionItemKind.File, declaredAt: new Source(pathToFileURL(path).href, '').span(0) },
    ];
  });
}

import { Console } from 'node:console';
import { createConnection } from 'vscode-languageserver/node';
import { serveEditor } from '../../lsp/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';

export function lsp(): void {
  // Standard output carries the protocol, so what a plug-in logs must go elsewhere.
  globalThis.console = new Console(process.stderr);
  loadPluginsFrom(process.env);
  serveEditor(createConnection(process.stdin, process.stdout));
}

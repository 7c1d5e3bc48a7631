import { isAbsolute } from 'node:path';
import * as lsp from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Features } from './features.ts';
import { Publisher } from './findings/publisher.ts';
import { Scheduler } from './findings/scheduler.ts';
import { pathOf } from './workspace/files.ts';
import { Workspace } from './workspace/workspace.ts';

const CAPABILITIES: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [':', '{', '[', '.', '/'] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  renameProvider: { prepareProvider: true },
};

const WATCHED = '**/*.{yaml,yml,template,json,env}';

/** Serves one editor. It reads files and writes none, and it has no way to reach a cloud or to run a program. */
export function serveEditor(connection: lsp.Connection): void {
  const workspace = new Workspace();
  const publisher = new Publisher(workspace.files, (params) => void connection.sendDiagnostics(params));
  const scheduler = new Scheduler(
    workspace,
    (checks) => publisher.publish(checks),
    (error) =>
      connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error)),
  );
  const features = new Features(workspace, publisher, (message) => {
    void connection.sendNotification(lsp.ShowMessageNotification.type, {
      type: lsp.MessageType.Warning,
      message,
    });
  });

  greet(connection, workspace);
  followFiles(connection, workspace, scheduler);

  // A request waits for the checks, which find out what nests each template.
  const checked =
    <Params, Result>(answer: (params: Params) => Result | Promise<Result>) =>
    (params: Params): Promise<Result> =>
      scheduler.settled.then(() => answer.call(features, params));
  connection.onCompletion(checked(features.complete));
  connection.onHover(checked(features.hover));
  connection.onDefinition(checked(features.definition));
  connection.onReferences(checked(features.references));
  connection.onDocumentSymbol(checked(features.outline));
  connection.onCodeAction(checked(features.quickFixes));
  connection.onPrepareRename(checked(features.prepareRename));
  connection.onRenameRequest(checked(features.rename));
  connection.listen();
}

function greet(connection: lsp.Connection, workspace: Workspace): void {
  let canWatch = false;
  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    workspace.folders = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(pathOf);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'hearth' } };
  });
  connection.onInitialized(async () => {
    const watchers = [{ globPattern: WATCHED }];
    if (canWatch) await connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers });
  });
}

function followFiles(connection: lsp.Connection, { files }: Workspace, scheduler: Scheduler): void {
  const documents = new lsp.TextDocuments(TextDocument);
  const whenLocal = (uri: string, act: (path: string) => void): void => {
    const path = pathOf(uri);
    if (isAbsolute(path)) act(path);
  };
  documents.onDidChangeContent(({ document }) =>
    whenLocal(document.uri, (path) => {
      files.open.set(path, { uri: document.uri, version: document.version, text: document.getText() });
      scheduler.noteChange(path);
    }),
  );
  documents.onDidClose(({ document }) =>
    whenLocal(document.uri, (path) => {
      files.open.delete(path);
      scheduler.noteSaved(path);
    }),
  );
  const noteSaved = (uri: string): void => whenLocal(uri, (path) => scheduler.noteSaved(path));
  documents.onDidOpen(({ document }) => noteSaved(document.uri));
  documents.onDidSave(({ document }) => noteSaved(document.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) noteSaved(uri);
  });
  documents.listen(connection);
}

// Starts `hearth lsp`, which does all the work.
const { homedir } = require('node:os');
const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const server = {
    // The setting's scope is "machine", so a workspace cannot choose the program.
    command: workspace.getConfiguration('hearth').get('path'),
    args: ['lsp', '--stdio'],
    // Started in the workspace, a bare or relative name could find a program of the workspace's own.
    options: { cwd: homedir() },
  };
  const documentSelector = [
    { scheme: 'file', language: 'yaml' },
    { scheme: 'file', language: 'json' },
    { scheme: 'file', pattern: '**/*.template' },
  ];
  client = new LanguageClient('hearth', 'Hearth', server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();

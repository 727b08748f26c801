// Starts `gai lsp` for GAI files, and starts it anew when the setting that names the command changes.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.FileSystemWatcher} watcher
 * @returns {Promise<void>}
 */
async function start(watcher) {
  const command = vscode.workspace.getConfiguration("gai").get("path", "gai");
  client = new LanguageClient("gai", "GAI", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "gai", scheme: "file" }, { language: "gai", scheme: "untitled" }],
    synchronize: { fileEvents: watcher },
  });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot run "${command} lsp". Set gai.path to the gai command.`);
  }
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{gai,map}");
  const listener = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("gai.path")) return;
    await deactivate();
    await start(watcher);
  });
  context.subscriptions.push(watcher, listener);
  await start(watcher);
}

module.exports = { activate, deactivate };

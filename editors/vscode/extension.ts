// Starts "bicorn lsp" for C and VIMP, and passes the settings on.

import { workspace, type ExtensionContext } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

/** The settings that the server knows: all but the path of its program. */
function settings(): object {
  const all = workspace.getConfiguration().get<Record<string, unknown>>("bicorn", {});
  return { bicorn: Object.fromEntries(Object.entries(all).filter(([name]) => name !== "path")) };
}

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("bicorn").get("path", "bicorn");
  const watcher = workspace.createFileSystemWatcher("**/{*.c,*.h,compile_commands.json}");
  client = new LanguageClient("bicorn", "Bicorn", { command, args: ["lsp"] }, {
    documentSelector: ["c", "vimp"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
    initializationOptions: settings,
    synchronize: { fileEvents: watcher },
  });
  subscriptions.push(watcher, workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("bicorn")) void client?.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }));
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

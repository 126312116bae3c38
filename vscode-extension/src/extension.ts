import * as vscode from 'vscode';
import { Listings } from './listings';
import { serverCommands } from './protocol';
import { Server } from './server';
import { StatusBar } from './status';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel('solward', { log: true });
  const status = new StatusBar();
  const listings = new Listings();
  const server = new Server(context, output, status, listings);
  running = server;

  context.subscriptions.push(
    output,
    status,
    listings,
    vscode.commands.registerCommand('solward.restart', () => server.restart()),
    vscode.commands.registerCommand('solward.checkWorkspace', () => server.run(serverCommands.check)),
    vscode.commands.registerCommand('solward.showOpcodes', () => runAtCursor(server, serverCommands.opcodes)),
    vscode.commands.registerCommand('solward.writeTest', () => runAtCursor(server, serverCommands.test)),
    vscode.commands.registerCommand('solward.showOutput', () => {
      output.show();
    }),
    vscode.extensions.onDidChange(() => server.sendSettings()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration('solward.serverPath')) {
        await server.restart();
      } else if (event.affectsConfiguration('solward')) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function runAtCursor(server: Server, command: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    return;
  }
  const { line, character } = editor.selection.active;
  await server.run(command, {
    textDocument: { uri: editor.document.uri.toString() },
    position: { line, character },
  });
}

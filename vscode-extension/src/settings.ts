import * as path from 'node:path';
import * as vscode from 'vscode';
import type { ServerSettings } from './protocol';

/** Extensions that already show solc's errors. */
const compilerExtensions = ['NomicFoundation.hardhat-solidity', 'JuanBlanco.solidity'];

export function serverSettings(): ServerSettings {
  const settings = vscode.workspace.getConfiguration('solward');
  const mode = settings.get<string>('compilerErrors');
  const shownByAnother = compilerExtensions.some((id) => vscode.extensions.getExtension(id) !== undefined);
  return {
    compilerErrors: mode === 'show' || (mode === 'auto' && !shownByAnother),
    codeLens: settings.get('codeLens', true),
  };
}

/** The program to run. Only the user's own settings are read, so an opened project cannot choose it. */
export function serverPath(context: vscode.ExtensionContext): string {
  const chosen = vscode.workspace.getConfiguration('solward').inspect<string>('serverPath')?.globalValue;
  if (!chosen) {
    return context.asAbsolutePath(path.join('bin', process.platform === 'win32' ? 'solward.exe' : 'solward'));
  }
  if (!path.isAbsolute(chosen)) {
    throw new Error(`solward.serverPath must be an absolute path, and is "${chosen}"`);
  }
  return chosen;
}

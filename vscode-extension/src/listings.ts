import * as vscode from 'vscode';
import type { Listing } from './protocol';

const scheme = 'solward-opcodes';

/** Shows opcode listings as read-only documents beside the source. */
export class Listings implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registrations = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(scheme, this),
    vscode.workspace.onDidCloseTextDocument((document) => this.texts.delete(document.uri.toString())),
  );

  async show(listing: Listing): Promise<void> {
    const uri = vscode.Uri.from({ scheme, path: `/${listing.name}.opcodes` });
    this.texts.set(uri.toString(), listing.text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

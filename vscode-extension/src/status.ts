import * as vscode from 'vscode';
import type { FileStatus } from './protocol';

export type ServerState = 'starting' | 'running' | 'stopped';

/** Most compiles end sooner than this, and a spinner for each keystroke would flicker. */
const spinnerDelayMs = 400;

interface Look {
  text: string;
  tooltip: string;
  background?: string;
  command: string;
}

/** The status bar item, which describes the active Solidity file. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('solward.status', vscode.StatusBarAlignment.Right, 50);
  private readonly files = new Map<string, FileStatus>();
  private readonly listeners: vscode.Disposable[];
  private server: ServerState = 'starting';
  private spinner: NodeJS.Timeout | undefined;

  constructor() {
    this.item.name = 'solward';
    this.listeners = [
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.draw();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.files.delete(document.uri.toString())),
    ];
    this.draw();
  }

  setServer(state: ServerState): void {
    this.server = state;
    this.files.clear();
    this.draw();
  }

  setFile(status: FileStatus): void {
    const uri = vscode.Uri.parse(status.uri).toString();
    this.files.set(uri, status);
    if (uri !== vscode.window.activeTextEditor?.document.uri.toString()) {
      return;
    }
    if (status.state === 'compiling' || status.linking) {
      this.spinner ??= setTimeout(() => {
        this.draw();
      }, spinnerDelayMs);
    } else {
      this.draw();
    }
  }

  dispose(): void {
    clearTimeout(this.spinner);
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private draw(): void {
    clearTimeout(this.spinner);
    this.spinner = undefined;
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== 'solidity') {
      this.item.hide();
      return;
    }
    const look = this.server === 'stopped' ? stopped : describe(this.files.get(document.uri.toString()));
    this.item.text = look.text;
    this.item.tooltip = look.tooltip;
    this.item.command = look.command;
    this.item.backgroundColor = look.background ? new vscode.ThemeColor(look.background) : undefined;
    this.item.show();
  }
}

const stopped: Look = {
  text: '$(error) solward: stopped',
  tooltip: 'Nothing is being analysed. Click to restart the server.',
  background: 'statusBarItem.errorBackground',
  command: 'solward.restart',
};

function describe(status: FileStatus | undefined): Look {
  if (!status) {
    return { text: '$(shield) solward', tooltip: 'This file is not analysed yet.', command: 'solward.showOutput' };
  }
  const command = 'workbench.actions.view.problems';
  const reasons = (status.problems ?? []).join('\n');
  switch (status.state) {
    case 'compiling':
      return { text: '$(loading~spin) solward: compiling', tooltip: 'Compiling this file.', command };
    case 'ready':
      if (status.linking) {
        return {
          text: '$(loading~spin) solward: linking',
          tooltip: 'This file is analysed. The contracts around it, or the last commit, may still change its findings.',
          command,
        };
      }
      return {
        text: `$(shield) solward: ready · solc ${status.compiler ?? ''}`,
        tooltip: `This file is analysed: ${status.findings} ${status.findings === 1 ? 'finding' : 'findings'}.`,
        command,
      };
    case 'partial':
      return { text: '$(warning) solward: partly analysed', tooltip: reasons, command };
    case 'failed':
      return {
        text: '$(warning) solward: not analysed',
        tooltip: reasons,
        background: 'statusBarItem.warningBackground',
        command,
      };
  }
}

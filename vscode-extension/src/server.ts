import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from 'vscode-languageclient/node';
import type { Listings } from './listings';
import { type Listing, serverCommands, statusNotification } from './protocol';
import { serverPath, serverSettings } from './settings';
import type { ServerState, StatusBar } from './status';

const serverStates: Record<State, ServerState> = {
  [State.Starting]: 'starting',
  [State.Running]: 'running',
  [State.StartFailed]: 'stopped',
  [State.Stopped]: 'stopped',
};

/** Runs `solward lsp`. The language client restarts it after a crash, until it crashes five times in three minutes. */
export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops run one after another, so that two servers never overlap. */
  private lifecycle = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly output: vscode.LogOutputChannel,
    private readonly status: StatusBar,
    private readonly listings: Listings,
  ) {}

  restart(): Promise<void> {
    this.lifecycle = this.stop().then(() => this.start());
    return this.lifecycle;
  }

  async stop(): Promise<void> {
    await this.lifecycle;
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.output.warn(`Stopping the server: ${String(error)}`);
    });
  }

  /** Runs one of the server's commands, which exist only while it is running. */
  async run(command: string, ...args: unknown[]): Promise<void> {
    await (this.client?.isRunning() ? this.lifecycle : this.restart());
    await vscode.commands.executeCommand(command, ...args);
  }

  async sendSettings(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { solward: serverSettings() },
      });
    }
  }

  private async start(): Promise<void> {
    try {
      this.client = this.newClient();
      await this.client.start();
    } catch (error) {
      this.status.setServer('stopped');
      void vscode.window.showErrorMessage(`solward could not start: ${String(error)}`);
    }
  }

  private newClient(): LanguageClient {
    // The working folder is not the project's, so that no program in the project is found by a bare name.
    const options = { cwd: this.context.extensionPath };
    const client = new LanguageClient(
      'solward',
      'solward',
      { command: serverPath(this.context), args: ['lsp'], options },
      {
        documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'solidity' })),
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({ ...serverSettings(), extension: true }),
        middleware: {
          executeCommand: async (command, args, next) => {
            const result: unknown = await next(command, args);
            if (command === serverCommands.opcodes && result) {
              await this.listings.show(result as Listing);
            }
            return result;
          },
        },
      },
    );
    client.onDidChangeState((event) => {
      this.status.setServer(serverStates[event.newState]);
    });
    client.onNotification(statusNotification, (status) => {
      this.status.setFile(status);
    });
    return client;
  }
}

// What solward adds to the Language Server Protocol. docs/editors.md describes it.
import { NotificationType } from 'vscode-languageclient/node';

/** The state of one open file. */
export interface FileStatus {
  uri: string;
  state: 'compiling' | 'ready' | 'partial' | 'failed';
  /** Other contracts or the last commit may still change the findings. */
  linking?: boolean;
  /** The solc version that last compiled the file. */
  compiler?: string;
  findings: number;
  /** Why some or all of the file is not analysed. */
  problems?: string[];
}

export const statusNotification = new NotificationType<FileStatus>('solward/status');

/** A function's opcodes beside their source lines. */
export interface Listing {
  name: string;
  text: string;
}

export const serverCommands = {
  check: 'solward.check',
  opcodes: 'solward.opcodes',
  test: 'solward.test',
} as const;

export interface ServerSettings {
  compilerErrors: boolean;
  codeLens: boolean;
}

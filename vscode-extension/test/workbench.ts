// Runs real VS Code, as code-server in Chromium, with nothing but loopback.
import { createVSIX } from '@vscode/vsce';
import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import * as readline from 'node:readline';
import { chromium, type Page } from 'playwright-core';

const extension = path.resolve(__dirname, '..');

const userSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'chat.disableAIFeatures': true,
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.hover.above': false,
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
};

export interface Workbench {
  page: Page;
  /** The process group of the editor's server side, which solward is in. */
  processGroup: number;
  close(): Promise<void>;
}

function onPath(program: string): string {
  return execFileSync('which', [program], { encoding: 'utf8' }).trim();
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

/** Packages a stand-in for Juan Blanco's extension: its name and its grammar, and no code. */
async function packageNeighbour(folder: string): Promise<string> {
  const manifest = {
    publisher: 'JuanBlanco',
    name: 'solidity',
    version: '0.0.0',
    engines: { vscode: '^1.91.0' },
    files: ['grammar.json'],
    contributes: {
      languages: [{ id: 'solidity', extensions: ['.sol'] }],
      grammars: [{ language: 'solidity', scopeName: 'source.solidity', path: 'grammar.json' }],
    },
  };
  writeFiles(folder, {
    'package.json': JSON.stringify(manifest),
    'grammar.json': fs.readFileSync(path.join(extension, 'node_modules/tm-grammars/grammars/solidity.json'), 'utf8'),
  });
  const packagePath = `${folder}.vsix`;
  await createVSIX({ cwd: folder, packagePath, dependencies: false, skipLicense: true, allowMissingRepository: true });
  return packagePath;
}

/** Installs the packaged extension in a fresh editor, and opens a file of a folder. */
export async function openWorkbench(folder: string, file: string): Promise<Workbench> {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'solward-vscode-'));
  writeFiles(home, { 'data/User/settings.json': JSON.stringify(userSettings) });
  // The wrapper on PATH would run whichever node comes first, rather than its own.
  const prefix = path.dirname(path.dirname(onPath('code-server')));
  const node = path.join(prefix, 'bin/node');
  const common = [
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const packages = [
    path.join(extension, `out/solward-${process.platform}-${process.arch}.vsix`),
    await packageNeighbour(path.join(home, 'neighbour')),
  ];
  execFileSync(node, [...common, ...packages.flatMap((vsix) => ['--install-extension', vsix])], { env });

  const browser = await chromium.launch({
    executablePath: onPath('chromium'),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  });
  const server = spawn(
    node,
    [...common, '--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-proxy', '--disable-workspace-trust'],
    { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const processGroup = server.pid;
  const close = async (): Promise<void> => {
    await browser.close();
    if (processGroup !== undefined) {
      process.kill(-processGroup, 'SIGKILL');
    }
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const url = await listeningAddress(server.stdout);
    const context = await browser.newContext({ viewport: { width: 1180, height: 720 }, deviceScaleFactor: 1.5 });
    await context.route((target) => target.hostname !== '127.0.0.1', (route) => route.abort());
    const page = await context.newPage();
    page.setDefaultTimeout(90_000);
    const open = JSON.stringify([['openFile', `vscode-remote://${url.host}${path.join(folder, file)}`]]);
    await page.goto(`${url.href}?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(open)}`);
    return { page, processGroup: processGroup ?? NaN, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listeningAddress(output: NodeJS.ReadableStream): Promise<URL> {
  for await (const line of readline.createInterface(output)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      setImmediate(() => output.resume());
      return new URL(address);
    }
  }
  throw new Error('code-server ended before it listened');
}

// Builds one .vsix per platform, each carrying that platform's server.
//
//   npm run package                              this machine's platform, into out/
//   npm run package -- --all --out ../dist       all six
//   npm run package -- --target linux-arm64 --server path/to/solward --version 1.2.3
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { parseArgs } from 'node:util';

const extension = path.resolve(__dirname, '..');
const repository = path.dirname(extension);

/** Go's name for each of VS Code's platforms. */
const platforms: Record<string, { GOOS: string; GOARCH: string }> = {
  'linux-x64': { GOOS: 'linux', GOARCH: 'amd64' },
  'linux-arm64': { GOOS: 'linux', GOARCH: 'arm64' },
  'darwin-x64': { GOOS: 'darwin', GOARCH: 'amd64' },
  'darwin-arm64': { GOOS: 'darwin', GOARCH: 'arm64' },
  'win32-x64': { GOOS: 'windows', GOARCH: 'amd64' },
  'win32-arm64': { GOOS: 'windows', GOARCH: 'arm64' },
};

const { values: options } = parseArgs({
  options: {
    all: { type: 'boolean', default: false },
    // VS Code's name for a platform, or Go's, as in linux_amd64.
    target: { type: 'string', default: `${process.platform}-${process.arch}` },
    // A server that is already built for the target.
    server: { type: 'string' },
    version: { type: 'string' },
    out: { type: 'string', default: path.join(extension, 'out') },
  },
});

function findPlatform(name: string): [string, { GOOS: string; GOARCH: string }] {
  const found = Object.entries(platforms).find(([target, go]) => name === target || name === `${go.GOOS}_${go.GOARCH}`);
  if (!found) {
    throw new Error(`unknown target ${name}: choose from ${Object.keys(platforms).join(', ')}`);
  }
  return found;
}

/** The licence texts of the npm packages that the bundled files come from. */
function licencesOf(bundled: string[]): string {
  const folders = new Set(bundled.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const read = (file: string): string => fs.readFileSync(path.join(extension, folder, file), 'utf8');
    const { name, version } = JSON.parse(read('package.json')) as { name: string; version: string };
    const texts = fs.readdirSync(path.join(extension, folder)).filter((file) => /^(licen[cs]e|copying|notice|third.?party)/i.test(file));
    if (texts.length === 0) {
      throw new Error(`${name} is bundled, and has no licence file`);
    }
    return texts.map((file) => `\n======== ${name}@${version}: ${file} ========\n\n${read(file)}`).join('');
  }).join('');
}

/** Packages from a folder of its own, so that several platforms can be built at once. */
async function packageFor(name: string, stage: string): Promise<string> {
  const [target, go] = findPlatform(name);
  const server = path.join(stage, 'bin', go.GOOS === 'windows' ? 'solward.exe' : 'solward');
  if (options.server) {
    fs.cpSync(options.server, server);
  } else {
    execFileSync('go', ['build', '-ldflags=-s -w', '-o', server, './cmd/solward'], {
      cwd: repository,
      env: { ...process.env, ...go, CGO_ENABLED: '0' },
      stdio: 'inherit',
    });
  }
  const { metafile } = await build({
    entryPoints: [path.join(extension, 'src', 'extension.ts')],
    outfile: path.join(stage, 'dist', 'extension.js'),
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    absWorkingDir: extension,
    metafile: true,
  });
  for (const item of ['README.md', 'syntaxes']) {
    fs.cpSync(path.join(extension, item), path.join(stage, item), { recursive: true });
  }
  execFileSync('bash', [path.join(repository, 'scripts', 'licenses'), stage], { stdio: 'inherit' });
  fs.appendFileSync(path.join(stage, 'THIRD_PARTY_LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)));
  const manifest = JSON.parse(fs.readFileSync(path.join(extension, 'package.json'), 'utf8')) as { version: string };
  manifest.version = options.version ?? manifest.version;
  fs.writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
  fs.writeFileSync(path.join(stage, '.vscodeignore'), '');

  fs.mkdirSync(options.out, { recursive: true });
  const packagePath = path.resolve(options.out, `solward-${target}.vsix`);
  await createVSIX({ cwd: stage, target, packagePath, dependencies: false, allowMissingRepository: true });
  return packagePath;
}

async function main(): Promise<void> {
  if (options.all && options.server) {
    throw new Error('--server is one platform\'s program, and cannot go with --all');
  }
  for (const target of options.all ? Object.keys(platforms) : [options.target]) {
    const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'solward-vsix-'));
    try {
      console.log(await packageFor(target, stage));
    } finally {
      fs.rmSync(stage, { recursive: true });
    }
  }
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});

// The packaged extension in real VS Code. Screenshots go to out/screenshots.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { openWorkbench, writeFiles } from './workbench';

const vault = fs.readFileSync(path.join(__dirname, 'Vault.sol'), 'utf8');

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
}

/** Points at the middle of something. Playwright's own hover gives up on what the text layer covers. */
async function pointAt(page: Page, target: Locator): Promise<{ x: number; y: number }> {
  const box = await target.boundingBox();
  assert.ok(box);
  const point = { x: box.x + Math.min(box.width / 2, 40), y: box.y + box.height / 2 };
  await page.mouse.move(point.x, point.y, { steps: 4 });
  return point;
}

/** Looks at every frame from now on. The returned function names what any of them lacked. */
async function watch(page: Page, selectors: string[]): Promise<() => Promise<string[]>> {
  const missed = await page.evaluateHandle((wanted) => {
    const absent = new Set<string>();
    setInterval(() => {
      wanted.filter((selector) => !document.querySelector(selector)).forEach((selector) => absent.add(selector));
    }, 16);
    return absent;
  }, selectors);
  return () => missed.evaluate((absent) => [...absent]);
}

void test('the packaged extension in VS Code', { timeout: 400_000 }, async (suite) => {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'solward-'));
  const folder = path.join(scratch, 'vault');
  writeFiles(folder, {
    'Vault.sol': vault,
    'Closed.sol': vault.replace('contract Vault', 'contract Closed'),
    // If a workspace could choose the program, no server would start.
    '.vscode/settings.json': JSON.stringify({ 'solward.serverPath': path.join(folder, 'no-such-program') }),
  });
  const workbench = await openWorkbench(folder, 'Vault.sol');
  suite.after(async () => {
    await workbench.close();
    fs.rmSync(scratch, { recursive: true });
  });
  const { page } = workbench;
  const shoot = (name: string) => page.screenshot({ path: path.join(__dirname, '../out/screenshots', `${name}.png`) });
  const status = (text: string) => page.locator('.statusbar-item', { hasText: `solward: ${text}` });
  const hover = (text: string) => page.locator('.monaco-hover:not(.hidden)', { hasText: text });
  const line = (text: RegExp) => page.locator('.view-line', { hasText: text }).first();
  const squiggle = page.locator('.monaco-editor').locator('.squiggly-warning, .squiggly-error').first();
  // Each step builds on the last, so the first failure ends the test.
  const step = async (name: string, body: () => Promise<void>): Promise<void> => {
    await body().finally(() => shoot(name));
    console.log(`ok: ${name}`);
    await page.mouse.move(0, 0);
    await page.keyboard.press('Escape');
  };

  await step('squiggle', async () => {
    await squiggle.waitFor();
    await status('ready · solc 0.8').waitFor();
    await page.locator('.codelens-decoration', { hasText: '(confirmed)' }).waitFor();
    await page.keyboard.press('Control+B');
    await page.locator('.part.sidebar').waitFor({ state: 'hidden' });
  });

  await step('hover', async () => {
    await pointAt(page, squiggle);
    await hover('solward-disable-next-line reentrancy').waitFor();
    await hover('Quick Fix...').waitFor();
    await shoot('hover-as-opened');
    // Pulls the popup open by its lower edge, so that the picture holds all of it.
    const popup = await hover('Quick Fix...').boundingBox();
    assert.ok(popup);
    await page.mouse.move(popup.x + 60, popup.y + 10, { steps: 3 });
    await page.mouse.move(popup.x + 300, popup.y + popup.height - 1, { steps: 3 });
    await page.mouse.down();
    await page.mouse.move(popup.x + 300, popup.y + popup.height + 170, { steps: 3 });
    await page.mouse.up();
  });

  await step('profile', async () => {
    await pointAt(page, line(/function\sdeposit/).getByText('deposit'));
    await hover('Callers: anyone').waitFor();
  });

  await step('contract', async () => {
    await pointAt(page, line(/contract\sVault/).getByText('Vault'));
    await hover('no token intents').waitFor();
  });

  await step('half-typed', async () => {
    await line(/\+=\smsg/).click();
    await page.keyboard.press('End');
    const missing = await watch(page, ['.codelens-decoration', '.squiggly-warning']);
    await page.keyboard.type(' uint256 x = ', { delay: 80 });
    await status('partly analysed').waitFor();
    await page.locator('.squiggly-hint').waitFor();
    await pointAt(page, line(/function\sdeposit/).getByText('deposit'));
    await hover('is not analysed').waitFor();
    await page.locator('.codelens-decoration', { hasNotText: '(confirmed)' }).waitFor();
    assert.deepEqual(await missing(), [], 'nothing flickers');
    assert.equal(await page.locator('.squiggly-warning, .squiggly-error').count(), 1, "the neighbour's error is not doubled");
  });

  await step('opcodes', async () => {
    await runCommand(page, 'File: Revert File');
    await status('ready').waitFor();
    await page.locator('.codelens-decoration a', { hasText: 'show opcodes' }).click();
    await line(/Vault\.withdraw:\s\d+\sinstructions/).waitFor();
    await page.locator('.view-line span span', { hasText: /^SLOAD$/ }).first().waitFor();
  });

  await step('foundry-test', async () => {
    await runCommand(page, 'View: Close Editors in Other Groups');
    const point = await pointAt(page, squiggle);
    await page.mouse.click(point.x, point.y);
    await runCommand(page, 'solward: Write Proof as Foundry Test');
    await page.locator('.tab.active', { hasText: '.t.sol' }).waitFor();
    await shoot('foundry-test-file');
    await page.locator('.tab.active').click({ button: 'middle' });
    await page.locator('.tab.active', { hasText: 'Vault.sol' }).waitFor();
    fs.rmSync(path.join(folder, 'test'), { recursive: true });
  });

  await step('crash', async () => {
    const servers = () =>
      execFileSync('ps', ['-e', '-o', 'pgid=,pid=,args='], { encoding: 'utf8' })
        .split('\n')
        .map((row) => row.trim().split(/\s+/))
        .filter((row) => Number(row[0]) === workbench.processGroup && row.at(-1) === 'lsp')
        .map(([, pid]) => Number(pid));
    const [crashed] = servers();
    assert.ok(crashed);
    process.kill(crashed, 'SIGKILL');
    await status('ready').waitFor({ state: 'hidden' });
    await status('ready').waitFor();
    await squiggle.waitFor();
    assert.equal(servers().filter((pid) => pid !== crashed).length, 1);
  });

  await step('quick-fix', async () => {
    const point = await pointAt(page, squiggle);
    await page.mouse.click(point.x, point.y);
    const fix = page.locator('.action-widget .monaco-list-row', { hasText: 'before the call' });
    // VS Code drops a request for fixes when diagnostics arrive, as they still do just after a restart.
    for (let tries = 0; tries < 5 && !(await fix.isVisible()); tries++) {
      await page.keyboard.press('Escape');
      await page.keyboard.press('Control+.');
      await fix.waitFor({ timeout: 10_000 }).catch(() => undefined);
    }
    await fix.waitFor();
    await shoot('quick-fix-menu');
    await page.keyboard.press('Enter');
    await squiggle.waitFor({ state: 'detached' });
    await status('ready').waitFor();
    assert.equal(fs.readFileSync(path.join(folder, 'Vault.sol'), 'utf8'), vault, 'nothing was saved');
  });

  await step('workspace', async () => {
    await runCommand(page, 'solward: Check Workspace');
    await page.locator('.notification-toast', { hasText: '1 finding in 2 files' }).waitFor();
    await page.keyboard.press('Control+Shift+M');
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'Closed.sol' }).first().waitFor();
  });
});

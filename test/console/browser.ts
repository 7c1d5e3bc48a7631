import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Shell } from '../support/cli.ts';

const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';

/** In CI, a missing program fails the tests that need it. */
export const hasChromium = existsSync(executablePath) || Boolean(process.env.CI);

/** It can resolve no name, so it reaches nothing but the console. */
export function launchBrowser() {
  return chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** `hearth ui` on the sandbox. It gives the address that was printed. */
export async function startConsole(shell: Shell, ...args: string[]) {
  const { child, result } = shell.start('ui', '--sandbox', '--json', ...args);
  onTestFinished(async () => {
    child.kill();
    expect((await result).status).toBe(0);
  });
  const ended = result.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [printed] = await Promise.race([once(child.stdout, 'data'), ended]);
  return new URL(JSON.parse(printed).url);
}

/** The test fails if the page throws, opens a dialog, breaks its own policy or asks another host. */
export async function openPage(browser, url: URL) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 560 } });
  const [faults, answers] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (message) => message.text().includes('Content Security') && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url.origin) || faults.push(request.url()));
  page.on('response', (response) => answers.push(response.text().catch(() => '')));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  return {
    page,
    sees: (text) => page.getByText(text).first().waitFor(),
    view: (name) => page.getByRole('link', { name, exact: true }).click(),
    allAnswers: async () => (await Promise.all(answers)).join('\n'),
    /** Only with SCREENSHOTS, which names a folder. */
    async shoot(name) {
      if (!process.env.SCREENSHOTS) return;
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}

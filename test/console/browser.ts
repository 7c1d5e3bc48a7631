import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { startConsole as listen } from '../../src/console/index.ts';
import { hearthBin, type Shell } from '../support/cli.ts';
import type { World } from '../support/world.ts';

const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';

export const PATIENCE = { timeout: 30_000, interval: 100 };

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

/** A console in this process, which costs less than the command. It plans a stack from `template`. */
export async function consoleOf(world: World, stack: string, template?: object) {
  const running = await listen({
    session: await world.session(),
    port: 0,
    pageFolder: new URL('console/', pathToFileURL(hearthBin)),
    stack,
    planned: [],
    plan: async (name) => ({ preview: await world.plan(name, template), inputs: [] }),
    showsNodeSecrets: false,
  });
  onTestFinished(() => running.close());
  return new URL(running.url);
}

/** The test fails if the page throws, opens a dialog, breaks its own policy or asks another host. */
export async function openPage(browser, url: URL) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, locale: 'en-GB' });
  const page = await context.newPage();
  const [faults, answers] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (message) => message.text().includes('Content Security') && faults.push(message.text()));
  context.on('request', (request) => request.url().startsWith(url.origin) || faults.push(request.url()));
  page.on('response', (response) => answers.push(response.text().catch(() => '')));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  return {
    page,
    sees: (text) => page.getByText(text).first().waitFor(),
    view: (name) => page.getByRole('link', { name, exact: true }).click(),
    /** A resource's box, in any state unless one is given. */
    box: (address, tone = 'box') => page.locator(`.box.${tone}[aria-label^="${address},"]`),
    filter: (text) => page.locator('main').getByLabel('Filter').fill(text),
    /** Waits until the elements have these texts, or this many of them are there. */
    shows: (selector, expected) =>
      expect
        .poll(async () => {
          const found = page.locator(selector);
          return typeof expected === 'number' ? found.count() : found.allTextContents();
        }, PATIENCE)
        .toEqual(expected),
    allAnswers: async () => (await Promise.all(answers)).join('\n'),
    /** Only with SCREENSHOTS, which names a folder. */
    async shoot(name) {
      if (!process.env.SCREENSHOTS) return;
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}

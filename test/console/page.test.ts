// One file, so that every case shares one browser.
import { afterAll, beforeAll, describe } from 'vitest';
import { hasChromium, launchBrowser, openPage } from './browser.ts';
import { commandCases } from './cases/command.ts';
import { graphCases } from './cases/graph.ts';
import { runCases } from './cases/runs.ts';

describe.skipIf(!hasChromium)('the console, in Chromium', () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  const open = (url: URL) => openPage(browser, url);

  describe('from the command', () => commandCases(open));
  describe('the graph', () => graphCases(open));
  describe('runs', () => runCases(open));
});

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { param, resource } from '../stacks/stack.ts';
import { checkout, Shell } from '../support/cli.ts';
import { hasChromium, launchBrowser, openPage, startConsole } from './browser.ts';

const WEB = join(checkout, 'examples/web/web.yaml');
const value = (text, rest = {}) => resource('Heat::Value', { value: text }, rest);

describe.skipIf(!hasChromium)('the console, in Chromium', () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  test('follows a run as it goes, and then shows its events, its critical path and the next plan', async () => {
    const shell = new Shell();
    shell.write('pause.yaml', 'resource_registry: {resources: {web: {hooks: pre-create}}}');
    const run = shell.start('up', 'web', '-t', WEB, '-e', 'pause.yaml', '--sandbox', '--yes');
    await run.shows('pre-create');
    const url = await startConsole(shell, 'web', '-t', WEB, '-P', 'flavor=m1.small', '-P', 'open_ports=443');
    const { page, sees, view, shoot } = await openPage(browser, url);
    await sees('create in progress');
    await page.getByRole('button', { name: /^web_port,.*complete$/ }).click();
    await page.getByRole('button', { name: /^web,.*(working|waiting)$/ }).waitFor();
    expect(page.url()).not.toContain('token');
    await shoot('running');

    await shell.ok('clear-hook', 'web', 'web', '--sandbox');
    await page.getByRole('button', { name: /^web,.*complete$/ }).waitFor();
    expect((await run.result).status).toBe(0);

    await view('Events');
    await page.getByRole('row', { name: /The stack.*create complete/ }).waitFor();
    await shoot('events');
    await view('Timeline');
    await page.getByRole('row', { name: /^web create.*on the critical path/ }).waitFor();
    await shoot('timeline');
    await view('Plan');
    await page
      .getByRole('row', { name: /flavor m1.tiny m1.small/ })
      .first()
      .waitFor();
    await shoot('plan');
  });

  test('shows HTML in names and outputs as text, and is never sent a secret', async () => {
    const shell = new Shell();
    const markup = '<img src=x onerror=alert(1)>';
    const template = (text) => ({
      parameters: { [markup]: { type: 'string', default: text }, secret: { type: 'string', hidden: true } },
      resources: { [`${markup}!`]: value(text), kept: value({ list_join: ['', [text, param('secret')]] }) },
      outputs: { [markup]: { value: text }, kept: { value: { get_attr: ['kept', 'value'] } } },
    });
    const inputs = (text) => ['s', '-t', shell.write('t.yaml', template(text)), '-P', 'secret=hush-hush'];
    await shell.ok('up', ...inputs('<script>alert(2)</script>'), '--sandbox', '--yes');
    const { page, sees, view, allAnswers, shoot } = await openPage(
      browser,
      await startConsole(shell, ...inputs('<h6>bold</h6>')),
    );

    for (const name of ['Graph', 'Events', 'Timeline', 'Plan', 'Values']) {
      await view(name);
      await page.locator('.views [aria-current=true]', { hasText: name }).waitFor();
      await sees(markup);
      expect(await page.locator('body img, body script, h6').count()).toBe(0);
    }
    await sees('<script>alert(2)</script>');
    await page.getByRole('row', { name: 'kept ******' }).waitFor();
    await shoot('markup');
    expect(await allAnswers()).not.toContain('hush');
  });

  test('stays readable at 1,000 resources, by keyboard alone', async () => {
    const shell = new Shell();
    const members = resource(
      'Heat::ResourceGroup',
      { count: 998, resource_def: value('%index%') },
      { depends_on: 'first' },
    );
    await shell.ok(
      'up',
      'big',
      '-t',
      shell.write('t.yaml', { resources: { first: value(1), members } }),
      '--sandbox',
      '--yes',
    );
    const { page, sees, shoot } = await openPage(browser, await startConsole(shell, 'big'));
    const { keyboard } = page;
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    async function tabTo(label) {
      for (let presses = 0; presses < 20 && !(await focused()).startsWith(label); presses++)
        await keyboard.press('Tab');
      expect(await focused()).toContain(label);
    }
    await sees('1000 complete');

    await tabTo('first,');
    await keyboard.press('ArrowDown');
    await sees('Open its 998 resources');
    await tabTo('Open its');
    await keyboard.press('Enter');
    const last = page.getByRole('button', { name: /^members\/997,/ });
    await last.waitFor();
    expect((await last.boundingBox()).height).toBeGreaterThan(20);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(1280);
    await tabTo('members/0,');
    await keyboard.press('ArrowRight');
    await page.getByRole('heading', { name: 'members/1', exact: true }).waitFor();
    await shoot('thousand');

    await page.locator('main').getByLabel('Filter').fill('members/99');
    await expect.poll(() => page.locator('.box').count()).toBe(9);
  });

  test("explains a node's value on a click, and masks its passwords", async () => {
    const shell = new Shell();
    cpSync(join(checkout, 'examples/inventory'), join(shell.folder, 'model'), { recursive: true });
    const parameters = {
      _param: { word: 'hush-hush', db_password: '${_param:word}' },
      site: { host: 'www.${_param:cluster_domain}' },
    };
    shell.write('model/nodes/one.yml', JSON.stringify({ classes: ['cluster.demo'], parameters }, null, 1));
    const { page, sees, view, shoot, allAnswers } = await openPage(
      browser,
      await startConsole(shell, '-b', 'model'),
    );

    await view('one');
    await page.getByText('site', { exact: true }).click();
    await page.getByRole('button', { name: /^host: www\./ }).click();
    await sees('_param:cluster_domain =');
    await sees(/classes\/cluster\/.*\.yml:\d+/);
    await shoot('inventory');

    await page.locator('main').getByLabel('Filter').fill('db_password');
    await page.getByRole('button', { name: '_param:db_password: ******' }).click();
    await sees('_param:word = ******');
    expect(await allAnswers()).not.toContain('hush');
  });
});

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { param, resource } from '../../stacks/stack.ts';
import { checkout, Shell } from '../../support/cli.ts';
import { startConsole } from '../browser.ts';

const WEB = join(checkout, 'examples/web/web.yaml');
const value = (text) => resource('Heat::Value', { value: text });

export function commandCases(open) {
  test('follows a run, shows where it was killed, and plans from the inputs that it names', async () => {
    const shell = new Shell();
    shell.write('pause.yaml', 'resource_registry: {resources: {web: {hooks: pre-create}}}');
    const run = shell.start('up', 'web', '-t', WEB, '-e', 'pause.yaml', '--sandbox', '--yes');
    await run.shows('pre-create');
    const url = await startConsole(shell, 'web', '-t', WEB, '-P', 'flavor=m1.small', '-P', 'open_ports=443');
    const { page, sees, view, box, shoot } = await open(url);
    await sees('create in progress');
    await box('data_attachment', 'complete').waitFor();
    await box('web_port', 'complete').click();
    await page.getByRole('region', { name: 'Properties' }).getByText('security_groups').waitFor();
    await page.getByRole('region', { name: 'Attributes' }).getByText(/^fa:16:3e/).waitFor();
    expect(page.url()).not.toContain('token');
    await shoot('running');

    await view('Timeline');
    await page.getByRole('row', { name: /^web pre-create hook under way/ }).waitFor();
    run.child.kill('SIGKILL');
    await page.getByRole('row', { name: /^web pre-create hook unfinished/ }).waitFor();
    await sees('Its run ended without finishing');
    await page.locator('option', { hasText: 'Run 1: create failed' }).waitFor({ state: 'attached' });
    await shoot('timeline');

    await view('Plan');
    await sees(/flavor: "?m1.tiny"? -> "?m1.small/);
    await sees(/^Plan: \d+ to create, \d+ to update/);
    await sees('1 server is restarted: database');
    expect(await page.getByRole('region', { name: 'Inputs' }).innerText()).toMatch(
      /Template\s+\S*web\.yaml\s+Parameters\s+flavor, open_ports/,
    );
    await shoot('plan');
  });

  test('refuses inputs with no stack, and a file that is missing', async () => {
    const shell = new Shell();
    const unnamed = await shell.run('ui', '--sandbox', '-t', WEB);
    expect(unnamed).toMatchObject({ status: 2, stderr: expect.stringContaining('--template is for one stack') });
    const missing = await shell.run('ui', '--sandbox', 'web', '-t', 'missing.yaml');
    expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining('missing.yaml') });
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
    const { page, sees, view, box, allAnswers } = await open(await startConsole(shell, ...inputs('<h6>bold</h6>')));

    await box('kept').click();
    await page.getByRole('region', { name: 'Attributes' }).getByText('******').waitFor();
    for (const name of ['Graph', 'Events', 'Timeline', 'Plan', 'Values']) {
      await view(name);
      await page.locator('.views [aria-current=true]', { hasText: name }).waitFor();
      await sees(markup);
      expect(await page.locator('body img, body script, h6').count()).toBe(0);
    }
    await sees('<script>alert(2)</script>');
    await page.getByRole('row', { name: 'kept ******' }).waitFor();
    expect(await allAnswers()).not.toContain('hush');
  });

  test("explains a node's values, with colons in their keys too, masks its passwords and says what it cuts", async () => {
    const shell = new Shell();
    cpSync(join(checkout, 'examples/inventory'), join(shell.folder, 'model'), { recursive: true });
    const parameters = {
      _param: { word: 'hush-hush', db_password: '${_param:word}' },
      site: { host: 'www.${_param:cluster_domain}', 'bind:80': 'public', bind: { 80: 'another' } },
      many: Object.fromEntries(Array.from({ length: 520 }, (_, index) => [`item${index}`, index])),
    };
    shell.write('model/nodes/one.yml', JSON.stringify({ classes: ['cluster.demo'], parameters }, null, 1));
    const { page, sees, view, filter, shows, shoot, allAnswers } = await open(await startConsole(shell, '-b', 'model'));

    await view('one');
    await page.getByText('site', { exact: true }).click();
    await page.getByRole('button', { name: /^host: www\./ }).click();
    await sees('_param:cluster_domain =');
    await sees(/classes\/cluster\/.*\.yml:\d+/);
    await shoot('inventory');

    await page.getByRole('button', { name: 'bind:80: public' }).click();
    await page.reload();
    await sees('site:bind:80 = public');
    await sees(/nodes\/one\.yml:\d+/);
    await page.getByRole('button', { name: 'bind:80: public', pressed: true }).waitFor();

    await filter('many:item');
    await sees('The first 500 of 520 keys are shown');
    await page.getByRole('button', { name: 'Show more' }).click();
    await shows('.tree [aria-pressed]', 520);

    await filter('db_password');
    await page.getByRole('button', { name: '_param:db_password: ******' }).click();
    await sees('_param:word = ******');
    expect(await allAnswers()).not.toContain('hush');
  });
}

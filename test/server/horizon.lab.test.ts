import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attr, ref, resource } from '../catalogue/table.ts';
import { launchBrowser } from '../console/browser.ts';
import { labProject } from '../support/project.ts';
import { deleteStacks, HEAT_URL, operatorShell, serveHearth, startClient, tokenFor } from './lab-service.ts';
import { Client, hot } from './support.ts';

const PATIENCE = { timeout: 300_000, interval: 500 };
const param = (name) => ({ get_param: name });

/** Horizon makes a different field of each kind of parameter, and sends back what the field holds. */
const TEMPLATE = hot({
  description: 'A shop',
  parameters: {
    flavor: { type: 'string', label: 'Size', constraints: [{ custom_constraint: 'nova.flavor' }] },
    tier: { type: 'string', default: 'test', constraints: [{ allowed_values: ['test', 'live'] }] },
    count: { type: 'number', default: 2, constraints: [{ range: { min: 1, max: 5 } }] },
    secret: { type: 'string', hidden: true, constraints: [{ length: { min: 4 } }] },
    zones: { type: 'comma_delimited_list', default: 'a,b' },
    labels: { type: 'json', default: { team: 'café' } },
    fail: { type: 'boolean', default: false },
  },
  resources: {
    net: resource('OS::Neutron::Net'),
    subnet: resource('OS::Neutron::Subnet', { network: ref('net'), cidr: '10.0.0.0/24' }),
    server: {
      ...resource('OS::Nova::Server', {
        image: 'cirros',
        flavor: param('flavor'),
        networks: [{ subnet: ref('subnet') }],
      }),
      metadata: { tier: param('tier') },
    },
    keys: resource('OS::Heat::ResourceGroup', {
      count: param('count'),
      resource_def: { type: 'OS::Heat::RandomString' },
    }),
    probe: resource('OS::Heat::TestResource', { fail: param('fail') }),
  },
  outputs: {
    address: { description: 'Where it is', value: attr('server', 'networks') },
    given: { value: [param('zones'), param('labels'), param('count'), param('fail')] },
  },
});

/** A member of a new project, logged in to a Horizon that calls `url`. Any error that Horizon shows fails the test. */
async function horizonUser(url, which) {
  const [project, horizon, browser] = await Promise.all([
    labProject(),
    startClient('horizon'),
    launchBrowser(),
  ]);
  onTestFinished(() => browser.close(), 120_000);
  horizon.pointAt(url);
  const client = new Client(() => `${url}/v1/${project.id}`, await tokenFor(project.env));
  onTestFinished(() => deleteStacks(client), 300_000);

  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, baseURL: horizon.url });
  page.setDefaultTimeout(PATIENCE.timeout);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('response', (answer) => answer.status() >= 500 && faults.push(answer.url()));

  async function shoot(name) {
    if (!process.env.SCREENSHOTS) return;
    mkdirSync(process.env.SCREENSHOTS, { recursive: true });
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${which}-${name}.png`), fullPage: true });
  }
  onTestFinished(({ task }) => (task.result.state === 'fail' ? shoot('failure') : undefined), 120_000);

  await page.goto('/auth/login/?next=/project/stacks/');
  await page.locator('#id_username').fill(project.env.OS_USERNAME);
  await page.locator('#id_password').fill(project.env.OS_PASSWORD);
  await page.locator('#loginBtn').click();

  const form = page.locator('.modal:visible').last();
  const submit = () => form.locator('[type=submit]').click();
  return {
    project,
    page,
    form,
    submit,
    follow: (name) => page.locator('#content_body').getByRole('link', { name, exact: true }).first().click(),
    openTab: (name) => page.locator('.nav-tabs').getByText(name, { exact: true }).click(),
    /** Waits until the first visible match holds every text, and then takes a screenshot. */
    async sees(picture, selector, ...texts) {
      const shown = () => page.locator(`${selector}:visible`).first().innerText();
      for (const text of texts) await expect.poll(shown, PATIENCE).toMatch(text);
      await shoot(picture);
      expect([...faults, ...(await page.locator('.messages .alert-danger').allInnerTexts())]).toEqual([]);
    },
    async giveTemplate(template) {
      const file = {
        name: 'shop.json',
        mimeType: 'text/plain',
        buffer: Buffer.from(JSON.stringify(template)),
      };
      await form.locator('#id_template_upload').setInputFiles(file);
      await submit();
    },
    async fillParameters() {
      await form.locator('[name=__param_secret]').fill('correct horse');
      await form.locator('[name=__param_flavor]').selectOption({ label: 'm1.nano' }, { force: true });
      await form.locator('[name=password]').fill(project.env.OS_PASSWORD);
    },
    /** Chooses from the menu of the only stack. */
    async act(name) {
      await page.goto('/project/stacks/');
      const row = page.locator('#stacks tbody tr');
      if (name !== 'Check Stack') await row.locator('.dropdown-toggle').click();
      await row.getByText(name, { exact: true }).click();
    },
  };
}

async function previewAndLaunch({ page, form, submit, sees, giveTemplate, fillParameters, project }) {
  await page.locator('#stacks__action_preview').click();
  await giveTemplate(hot({ resources: { server: { type: 'OS::Nova::Sever' } } }));
  await sees('invalid', '.modal .alert-danger', 'OS::Nova::Sever');
  // Horizon's form for a preview has no fields for parameters, so each needs a default.
  const { flavor, secret } = TEMPLATE.parameters;
  const defaults = { flavor: { ...flavor, default: 'm1.nano' }, secret: { ...secret, default: 'sesame' } };
  await giveTemplate({ ...TEMPLATE, parameters: { ...TEMPLATE.parameters, ...defaults } });
  await form.locator('[name=stack_name]').fill('shop');
  await submit();
  await sees('preview', '.stack-preview', 'A shop', 'OS::Neutron::Subnet', '******');
  expect(await project.objects()).toEqual({});

  await page.goto('/project/stacks/');
  await page.locator('#stacks__action_launch').click();
  await giveTemplate(TEMPLATE);
  await fillParameters();
  await form.locator('[name=stack_name]').fill('shop');
  await sees('launch', '.modal', 'Size');
  await submit();
  await sees('list', '#stacks', 'Create Complete');
}

async function readEveryTab({ page, follow, openTab, sees, project }) {
  const [serverId] = (await project.objects()).servers;
  await page.goto('/project/stacks/');
  await follow('shop');
  await openTab('Topology');
  await sees('topology-loading', '#stack_box', 'shop', 'Create Complete');
  const drawn = (selector, attribute) =>
    page.locator(selector).evaluateAll((all, name) => all.map((one) => one.getAttribute(name)), attribute);
  await expect
    .poll(async () => (await drawn('#heat_resource_topology g.node', 'node_name')).sort(), PATIENCE)
    .toEqual(Object.keys(TEMPLATE.resources).sort());
  expect(await drawn('#heat_resource_topology image', 'href')).toEqual(
    Array(5).fill(expect.stringMatching(/-green\.svg$/)),
  );
  // Horizon draws some lines twice.
  const lines = await page
    .locator('#heat_resource_topology line.link')
    .evaluateAll((all) => all.map(({ __data__: { source, target } }) => `${source.name} ${target.name}`));
  expect(new Set(lines)).toEqual(new Set(['net subnet', 'subnet server']));
  await page.locator('g.node[node_name=server]').hover();
  await sees('topology', '#info_box', 'server', 'Create Complete', 'OS::Nova::Server');

  await openTab('Overview');
  await sees('overview', '.tab-pane.active', 'A shop', /10\.0\.0\.\d+/, '******', '60 Minutes');
  expect(await page.content()).not.toContain('correct horse');
  const given = await page.locator('.tab-pane.active dt:text-is("given") + dd + dd').innerText();
  expect(JSON.parse(given)).toEqual([['a', 'b'], { team: 'café' }, 2, false]);

  await openTab('Template');
  await sees('template', '.tab-pane.active', 'type: OS::Neutron::Subnet');
  await openTab('Events');
  await sees('events', '#events', 'Stack CREATE completed successfully', serverId);
  await openTab('Resources');
  await sees('resources', '#resources', serverId, 'OS::Heat::ResourceGroup');
  await follow('server');
  await sees('resource', '.tab-pane.active', serverId, '"tier": "test"');

  await page.goBack();
  await openTab('Resources');
  await page.locator('#resources tr', { hasText: 'ResourceGroup' }).locator('td:nth-child(2) a').click();
  await sees('nested-title', '.page-header', 'shop-keys-');
  await openTab('Topology');
  await expect
    .poll(async () => (await drawn('#heat_resource_topology g.node', 'node_name')).sort(), PATIENCE)
    .toEqual(['0', '1']);
  await openTab('Resources');
  await sees('nested', '#resources', 'OS::Heat::RandomString');
}

async function changeAndDelete(user) {
  const { page, form, submit, follow, openTab, sees, act, project } = user;
  for (const action of ['Check', 'Suspend', 'Resume']) {
    await act(`${action} Stack`);
    await sees(action.toLowerCase(), '#stacks', `${action} Complete`);
  }

  const { servers } = await project.objects();
  await act('Change Stack Template');
  await user.giveTemplate(TEMPLATE);
  await user.fillParameters();
  await form.locator('label[for=id___param_fail]').first().click();
  await submit();
  await sees('failed', '#stacks', 'Update Failed');
  expect((await project.objects()).servers).toEqual(servers);
  await follow('shop');
  await openTab('Topology');
  await page.locator('g.node[node_name=probe]').hover();
  expect(await page.locator('#image_probe').getAttribute('href')).toMatch(/-red\.svg$/);
  await sees('topology-failed', '#info_box', 'probe', 'Failed');

  await openTab('Events');
  await sees('events-newest', '#events', 'Update Failed');
  await page.locator('#events').getByText('Next').first().click();
  await sees('events-older', '#events', 'Prev');
  expect(await page.locator('#events').innerText()).not.toContain('Update Failed');

  await act('Delete Stack');
  await page.locator('.modal:visible .btn-danger').click();
  await sees('deleted', '#stacks', 'No items to display');
  expect(await project.objects()).toEqual({});
}

async function readReference({ page, follow, sees }) {
  await page.goto('/project/resource_types/');
  await follow('OS::Nova::Server');
  await sees('type', '.tab-pane.active', 'addresses', 'user_data_format');
  await page.goto('/project/template_versions/');
  await follow('heat_template_version.2021-04-16');
  await sees('functions', '#template_functions', 'str_replace');
}

test.each(['Hearth', 'Heat'])("Horizon's stack pages work against %s", async (which) => {
  const url = which === 'Heat' ? HEAT_URL : await serveHearth(await operatorShell());
  const user = await horizonUser(url, which);
  await previewAndLaunch(user);
  await readEveryTab(user);
  await changeAndDelete(user);
  await readReference(user);
});
